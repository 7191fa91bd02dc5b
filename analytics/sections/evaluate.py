"""How well the predictor does on objects that it has not seen, and what it says of a second table."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.compare.design import FOUND_CLUSTERS
from analytics.evaluate.evaluation import Evaluation, reliability_of
from analytics.evaluate.measures import ClassMeasures
from analytics.figures.blocks import Block, Column, Folded, Heading, Listing, Section, Text
from analytics.figures.display import display_names
from analytics.figures.stored import Views
from analytics.phrases import counted, quoted
from analytics.sections.measures import class_blocks, number_blocks

MOST_ROWS = 50


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found = analysis.findings["evaluate"]
    assert isinstance(found, Evaluation)
    measures, noun = found.measures, analysis.object_noun
    measured = class_blocks(measures) if isinstance(measures, ClassMeasures) else number_blocks(measures, held_out=True)
    blocks = [_how(found, noun), *_cautions(analysis, found), *measured, *_chance(found), *_reliability(found)]
    blocks += [*_training_fit(found, noun), *_mistakes(found, noun), *_settings(found), *_features(found)]
    yield Section("evaluate", "Prediction", blocks)
    if found.unlabelled:
        yield Section("labelled", "Second table", list(_labels(found, noun)))


def _how(found: Evaluation, noun: str) -> Text:
    problem, options = found.problem, found.problem.options
    rounds = options.model_copy(update={"folds": found.held_out.rounds})
    groups = int(problem.units.max()) + 1
    together = f" in {groups:,} groups, which were never split" * (groups < len(problem.ids))
    return Text(
        f"This is {rounds.in_words()}, with {len(problem.ids):,} {noun}{together}. Each model’s features, scaling and "
        f"settings were learned without the {noun} that it was tested on."
    )


def _cautions(analysis: Analysis, found: Evaluation) -> Iterator[Text]:
    options, recipe = found.problem.options, analysis.recipe
    if options.target.casefold() in (*FOUND_CLUSTERS, "cluster"):
        yield Text(
            f"If {quoted(options.target)} was found by clustering these same values, it can be predicted by "
            "construction. That does not show that the clusters are real.",
            "caution",
        )
    if recipe.select.genes and recipe.objects == "samples":
        yield Text(
            "Only your list of genes was used. If it was chosen from these samples, the scores are too hopeful.",
            "caution",
        )
    if analysis.reading.cells and recipe.objects == "samples" and options.group is None:
        yield Text(
            "Cells of one donor are alike. To learn how the model would do on a new donor, name the donors under "
            "“Keep together”.",
            "caution",
        )


def _chance(found: Evaluation) -> Iterator[Block]:
    if found.jackknife or found.permutation_p:
        yield Heading("How much is chance")
    if p := found.permutation_p:
        count = found.problem.options.permutations
        as_good = round(p * (count + 1)) - 1
        least = " With so few shuffles it cannot be lower." * (as_good == 0)
        yield Text(
            f"With the target shuffled, {as_good:,} of {counted(count, 'evaluation')} did as well: p = {p:.2g}.{least}",
            "finding",
        )
    if found.jackknife:
        bias, error = (100 * share for share in found.jackknife)
        is_right = found.measures.estimates["accuracy"].value == 1
        yield Text(
            f"By the jackknife, the accuracy has a standard error of {error:.1f} percentage points, and a bias of "
            f"{format(bias, 'z.1f').replace('-', '−')}."
            + " With no mistake to learn from it says little: go by the accuracy’s interval."
            * (error == 0 and is_right)
        )


def _reliability(found: Evaluation) -> Iterator[Block]:
    if not (levels := found.by_reliability):
        return
    yield Heading("Accuracy by reliability")
    yield Text("Each prediction has a reliability index, from 1 for a close call to 5 for a clear one.")
    yield Listing(
        "Accuracy by reliability index",
        [("Index", "number"), ("Predictions", "number"), ("Right", "number"), ("Accuracy", "bar")],
        [
            [index, f"{count:,}", "NA" if accuracy is None else f"{accuracy:.1%}", round(100 * (accuracy or 0))]
            for index, count, accuracy in levels
        ],
    )


def _training_fit(found: Evaluation, noun: str) -> Iterator[Block]:
    if found.final.fit:
        fit = found.final.fit.estimates
        yield Heading("Training fit")
        yield Text(
            f"Fitted to all the {noun} and scored on those same ones, R² is {fit['r2'].value:.3f} and RMSE is "
            f"{fit['rmse'].value:.4g}. That flatters the model: for new {noun}, go by Q² and RMSECV."
        )


def _mistakes(found: Evaluation, noun: str) -> Iterator[Block]:
    problem, objects, predicted = found.problem, found.held_out.objects, found.held_out.answers.predicted
    if not (classes := problem.target.classes) or not (wrong := predicted != found.actual).any():
        return
    tests, misses = np.bincount(objects), np.bincount(objects, wrong).astype(int)
    worst = np.argsort(-misses / np.maximum(tests, 1), kind="stable")[: min(MOST_ROWS, np.count_nonzero(misses))]
    rows = [
        [
            problem.ids[place],
            classes[problem.target.values[place]],
            classes[np.bincount(predicted[wrong & (objects == place)]).argmax()],
            f"{misses[place]:,} of {tests[place]:,}",
        ]
        for place in worst.tolist()
    ]
    table = Listing(
        "Wrong predictions", [("ID", "text"), ("Actual", "text"), ("Called", "text"), ("Times", "number")], rows
    )
    title = f"The {noun} that were called wrongly"
    yield Folded(title, [table, *_the_rest(int(np.count_nonzero(misses)), "predictions.tsv")])


def _settings(found: Evaluation) -> Iterator[Block]:
    if found.problem.options.tunes:
        of_classes, chosen = bool(found.problem.target.classes), found.held_out.settings.most_common()
        rows: list[list[str | int]] = [[it.in_words(of_classes=of_classes), count] for it, count in chosen]
        table = Listing("What the tuning chose", [("Model", "text"), ("Training sets", "number")], rows)
        yield Folded("What the tuning chose", [table])


def _features(found: Evaluation) -> Iterator[Block]:
    if found.problem.options.top_features is None:
        return
    features, names = found.final.features, display_names(found.problem.material.features)
    shares = found.held_out.times_used[features] / found.held_out.rounds
    rows = [
        [rank, names[feature], f"{share:.0%}", round(100 * share)]
        for rank, (feature, share) in enumerate(zip(features[:MOST_ROWS], shares, strict=False), 1)
    ]
    table = Listing(
        "Top features", [("Rank", "number"), ("Feature", "text"), ("Chosen in", "number"), ("Steadiness", "bar")], rows
    )
    hint = Text("The best in the whole table, and the share of the training sets that chose each for themselves.")
    yield Folded("The top features", [hint, table, *_the_rest(len(features), "predictor_features.tsv")])


def _labels(found: Evaluation, noun: str) -> Iterator[Block]:
    assert found.unlabelled
    ids, final, classes = found.unlabelled.ids, found.final, found.problem.target.classes
    predicted, indices = final.labels.predicted, reliability_of(final.labels.gaps)
    sizes = zip(classes, np.bincount(predicted, minlength=len(classes)), strict=True) if classes else []
    tally = ", ".join(f"{size:,} {quoted(name)}" for name, size in sizes if size)
    yield Text(
        f"Trained on all {len(found.problem.ids):,} {noun}, {final.setting.in_words(of_classes=bool(classes))} "
        f"labelled {len(ids):,} in the second table{': ' * bool(tally)}{tally}.",
        "finding",
    )
    yield Text("The scores above hold for them only if they were measured in the same way as the first table.")
    if missed := len(found.missed_features):
        yield Text(
            f"The second table lacks {missed:,} of the model’s {counted(len(final.features), 'feature')}, so expect "
            "more mistakes than the scores above show.",
            "caution",
        )
    reliable = bool(np.isfinite(indices).any())
    rows = [
        [name, classes[value] if classes else f"{value:.4g}", *[f"{index:.0f}"] * reliable]
        for name, value, index in zip(ids.head(MOST_ROWS), predicted, indices, strict=False)
    ]
    columns: list[Column] = [
        ("ID", "text"),
        ("Predicted", "text" if classes else "number"),
        ("Reliability", "number"),
    ]
    yield Listing("The second table’s labels", columns[: 2 + reliable], rows)
    yield from _the_rest(len(ids), "labelled.tsv")


def _the_rest(count: int, file: str) -> Iterator[Text]:
    if count > MOST_ROWS:
        yield Text(f"These are {MOST_ROWS} of {count:,}. All are in {file}.")
