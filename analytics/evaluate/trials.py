"""Trains on one side of a split and predicts the other, for every split of a scheme."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analytics.budget import room_left
from analytics.evaluate.models import Answers, Setting, answers_of, settings_for
from analytics.evaluate.preparation import prepared
from analytics.evaluate.problem import Problem
from analytics.evaluate.splits import Split, folds_of, splits_for
from analytics.table import Indices, Mask
from analytics.threads import in_order, thread_count

INNER_FOLDS = 3
COPIES_IN_A_TRIAL = 5


class Trial(NamedTuple):
    test: Indices
    answers: Answers
    setting: Setting
    features: Indices
    unseen_batch: bool


@dataclass(frozen=True)
class HeldOut:
    """A row per prediction, by object and then by fold. `times_used` counts the folds that used each feature."""

    objects: Indices
    folds: Indices
    answers: Answers
    settings: Counter[Setting]
    times_used: Indices
    unseen_batch: bool

    @property
    def rounds(self) -> int:
        return self.settings.total()


def held_out(problem: Problem, advance: Callable[[float], None] = lambda done: None) -> HeldOut:
    splits = splits_for(problem.target, problem.units, problem.options, problem.recipe.seed)

    def work(number: int) -> Trial:
        return trial(problem, splits.make(number))

    values, numbers = problem.material.values, range(splits.rounds)
    abreast = thread_count() * COPIES_IN_A_TRIAL * values.nbytes < room_left(values)
    times_used, trials = np.zeros(values.shape[1], dtype=np.intp), []
    with quiet_solvers():
        for done in in_order(work, numbers) if abreast else map(work, numbers):
            times_used[done.features] += 1
            trials.append(done._replace(features=np.empty(0, dtype=np.intp)))
            advance(len(trials) / splits.rounds)
    tests, answers, settings, _, unseen = zip(*trials, strict=True)
    objects, folds = np.concatenate(tests), np.repeat(np.arange(splits.rounds) + 1, list(map(len, tests)))
    order = np.argsort(objects, kind="stable")
    *parts, converged = zip(*answers, strict=True)
    predicted, scores, gaps = (np.concatenate(part)[order] for part in parts)
    pooled = Answers(predicted, scores, gaps, all(converged))
    return HeldOut(objects[order], folds[order], pooled, Counter(settings), times_used, any(unseen))


@contextmanager
def quiet_solvers() -> Iterator[None]:
    """The study tells of an unfinished fit in its own words. Warning filters are global, so only one thread enters."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=UserWarning, module="sklearn")
        yield


def trial(problem: Problem, split: Split) -> Trial:
    material, recipe, target = problem.material, problem.recipe, problem.target.of(split.train)
    setting = _tuned(problem, split)
    train, test, features = prepared(material, recipe, split.train, split.test, target)
    answers = answers_of(setting, train, target, test, recipe.seed)
    if problem.options.model == "auto" and setting.model in ("svm", "linear"):
        # Other folds may choose a model that votes, and their scores share one ROC curve.
        answers = answers._replace(scores=(1 + np.tanh(answers.scores / 2)) / 2)
    unseen = material.batches is not None and not set(material.batches[material.rows_of(split.test)]) <= set(
        material.batches[material.rows_of(split.train)]
    )
    return Trial(split.test, answers, setting, features, unseen)


def _tuned(problem: Problem, split: Split) -> Setting:
    """The setting that errs least on parts of the training set, with the preparation learned anew for each."""
    settings = settings_for(problem.options)
    if len(settings) == 1:
        return settings[0]
    losses = np.zeros(len(settings))
    for validating in _validation_sets(problem, split):
        inner, held = split.train[~validating], split.train[validating]
        target, truth = problem.target.of(inner), problem.target.of(held)
        train, test, _ = prepared(problem.material, problem.recipe, inner, held, target)
        tried = (answers_of(setting, train, target, test, problem.recipe.seed) for setting in settings)
        losses += [truth.losses(answers.predicted).sum() for answers in tried]
    return settings[losses.argmin()]


def _validation_sets(problem: Problem, split: Split) -> list[Mask]:
    if split.validation is not None:
        return [split.validation]
    random = np.random.default_rng(problem.recipe.seed)
    folds = folds_of(problem.target.of(split.train), problem.units[split.train], INNER_FOLDS, random)
    return [folds == fold for fold in np.unique(folds)] if folds.any() else []
