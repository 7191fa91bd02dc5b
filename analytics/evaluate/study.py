"""The study that evaluates a predictor on objects that it has not seen, and then labels a second table."""

import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

import numpy as np

from analytics.analysis import Analysis
from analytics.budget import room_left
from analytics.design import classes_of, donor_columns
from analytics.errors import InputError
from analytics.evaluate.chance import permutation_p
from analytics.evaluate.evaluation import Evaluation, FinalModel
from analytics.evaluate.jackknife import jackknife_of_accuracy
from analytics.evaluate.labelling import Unlabelled, unlabelled_of
from analytics.evaluate.measures import class_measures, number_measures
from analytics.evaluate.models import Answers
from analytics.evaluate.preparation import prepared
from analytics.evaluate.problem import FEWEST_UNITS, Problem, problem_of
from analytics.evaluate.splits import Split
from analytics.evaluate.trials import HeldOut, held_out, quiet_solvers, trial
from analytics.explain.rounds import TRIAL_SHARE
from analytics.phrases import counted, listed, quoted

SMALL_FOLD = 30
# The pace is trusted after this many seconds, or sooner if time is short.
TRIAL_SECONDS = 20
FASTER = "Use fewer folds or repeats (evaluate.scheme), or fewer features (evaluate.top_features)."


class TooSlowError(Exception):
    """Going on would miss the deadline. The message says by how much."""


def check(analysis: Analysis) -> None:
    _keep_donors_together(analysis)
    problem = problem_of(analysis)
    if room_left(problem.material.values) < 0:
        raise InputError(
            "This table is too large for a predictor in the memory that a job may use. Evaluate on fewer samples "
            "(select.samples), or ask the admin to raise CORAZON_JOB_MEMORY_MB."
        )
    everyone, plain = np.arange(len(problem.ids)), problem.options.model_copy(update={"space": "values"})
    recipe = problem.recipe.model_copy(update={"evaluate": plain})
    if not len(prepared(problem.material, recipe, everyone, everyone[:0], problem.target).features):
        raise InputError(
            f"None of the {analysis.attribute_noun} both passes the filters and varies, so there is nothing to "
            "predict from. Loosen the filters (select)."
        )
    unlabelled_of(analysis)


def _keep_donors_together(analysis: Analysis) -> None:
    """A model that has seen a donor's other samples can know the donor, and need learn nothing of the target."""
    recipe, options = analysis.recipe, analysis.recipe.evaluate
    assert options
    if not options.find_group or options.group or options.joins_similar or recipe.objects != "samples":
        return
    samples = analysis.normalized.table.samples.filter(analysis.selection.samples)
    for column in donor_columns(samples):
        if (
            column.casefold() != options.target.casefold()
            and len(classes_of(samples.get_column(column))[0]) >= FEWEST_UNITS
        ):
            analysis.recipe = recipe.model_copy(update={"evaluate": options.model_copy(update={"group": column})})
            analysis.journal.note(
                f"The predictor was never tested on a {quoted(column)} that it had learned from (evaluate.group)."
            )
            return


def study(analysis: Analysis) -> Evaluation | None:
    problem, unlabelled, journal = problem_of(analysis), unlabelled_of(analysis), analysis.journal
    # Its seconds of loading must not pass for the pace of the work.
    import_module("sklearn.svm")
    pace, share = _pacer(analysis), 1 / (1 + problem.options.permutations)
    try:
        found = held_out(problem, pace(0, share))
    except TooSlowError as cost:
        sentence = f"The predictor was not evaluated: {cost}. {FASTER}"
        if analysis.objects is None and not analysis.findings:
            raise InputError(sentence) from None
        journal.note(sentence)
        return None
    final, p = _final_model(problem, unlabelled), None
    try:
        p = permutation_p(problem, found, pace(share, 1)) if problem.options.permutations else None
    except TooSlowError as cost:
        journal.note(f"There is no permutation p-value: {cost}. Ask for fewer (evaluate.permutations).")
    target, units, seed = problem.target.of(found.objects), problem.units[found.objects], problem.recipe.seed
    predicted, scores = found.answers.predicted, found.answers.scores
    measures = (
        class_measures(target.values, predicted, target.classes, problem.positive, scores, units=units, seed=seed)
        if target.classes
        else number_measures(target.values, predicted, units=units)
    )
    spread = jackknife_of_accuracy(predicted == target.values, units) if target.classes else None
    evaluation = Evaluation(problem, found, measures, spread, p, final, unlabelled)
    _note_the_recipe(analysis, problem)
    _note_the_folds(analysis, problem, found)
    _note_missing_genes(analysis, evaluation)
    return evaluation


def _pacer(analysis: Analysis) -> Callable[[float, float], Callable[[float], None]]:
    """Makes, for each part of the work, a callback that shows its progress and stops it if it cannot end in time."""
    journal, allowed = analysis.journal, analysis.deadline or float("inf")
    end = time.perf_counter() + allowed - sum(journal.timings.values())

    def for_part(start: float, stop: float) -> Callable[[float], None]:
        started = time.perf_counter()

        def advance(done: float) -> None:
            journal.advance(start + done * (stop - start))
            spent, left = time.perf_counter() - started, (end - started) * (1 - TRIAL_SHARE)
            if done < 1 and spent > min(TRIAL_SECONDS, TRIAL_SHARE * left) and spent / done > left:
                raise TooSlowError(
                    f"it would take about {spent / done:,.0f} seconds, and a job may take {allowed:,.0f}"
                )

        return advance

    return for_part


def _final_model(problem: Problem, unlabelled: Unlabelled | None) -> FinalModel:
    known, material = len(problem.ids), unlabelled.after(problem.material) if unlabelled else problem.material
    everyone = np.arange(len(material.sizes))
    with quiet_solvers():
        done = trial(replace(problem, material=material), Split(everyone[:known], everyone))
    predicted, scores, gaps, converged = done.answers
    fit = None if problem.target.classes else number_measures(problem.target.values, predicted[:known])
    return FinalModel(
        done.setting, done.features, fit, Answers(predicted[known:], scores[known:], gaps[known:], converged)
    )


def _note_the_recipe(analysis: Analysis, problem: Problem) -> None:
    recipe, note, options = analysis.recipe, analysis.journal.note, problem.options
    if options.task is None and not problem.target.classes:
        note(f"{quoted(options.target)} holds numbers, and was predicted as a number, not as classes (evaluate.task).")
    if options.positive is None and problem.target.classes:
        name = problem.target.classes[problem.positive]
        note(f"The positive class is {quoted(name)}, as the rarest (evaluate.positive).")
    if recipe.objects == "samples" and recipe.normalize.keep_effect is not None:
        note(
            f"For the evaluation, the batch was removed without protecting {quoted(recipe.normalize.keep_effect)}: "
            "protecting it can write the answer into the values."
        )
    if recipe.objects == "samples" and recipe.compare and recipe.compare.significant_only:
        note(
            "The predictor was not limited to the significant genes, since the test samples' labels helped to choose "
            "those. To choose genes inside each training set, use evaluate.top_features."
        )


def _note_the_folds(analysis: Analysis, problem: Problem, found: HeldOut) -> None:
    note, options, noun = analysis.journal.note, problem.options, analysis.object_noun
    smallest = int(np.bincount(found.folds)[1:].min())
    if options.scheme in ("kfold", "grouped"):
        if found.rounds < options.folds:
            note(f"There are only {found.rounds} folds (evaluate.folds): no more {noun} or groups can be kept apart.")
        if smallest < SMALL_FOLD:
            note(
                f"The smallest fold has {smallest} of the {noun}. With under {SMALL_FOLD}, a score depends on how the "
                "folds fell, so read it with its interval."
            )
    if options.scheme == "threeway" and smallest < SMALL_FOLD:
        note(f"The test set has only {smallest} of the {noun}. Cross-validation would test them all (evaluate.scheme).")
    if found.unseen_batch:
        note(f"Some test {noun} were in a batch that their training set lacked, and kept their batch effect.")
    if not found.answers.converged:
        note(
            "Some models were stopped before they had settled, which happens with large unscaled values. Take log2 "
            "(normalize.log2), or scale each gene (normalize.scale_genes)."
        )


def _note_missing_genes(analysis: Analysis, evaluation: Evaluation) -> None:
    if evaluation.unlabelled is None or not (absent := int(evaluation.unlabelled.absent.sum())):
        return
    missed = evaluation.problem.material.features.to_series().gather(evaluation.missed_features).to_list()
    used = f"The model uses {len(missed):,} of them, and gave each its training mean: {listed(missed)}."
    analysis.journal.note(
        f"The table to label lacks {counted(absent, analysis.attribute_noun[:-1])} of the first, listed in "
        f"missing_genes.tsv. {used if missed else 'The model uses none of them.'}"
    )
