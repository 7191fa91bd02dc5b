"""Scores predictions that were made elsewhere: from two columns, or from the four cells of a confusion matrix."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.evaluate.measures import (
    ClassMeasures,
    NumberMeasures,
    class_measures,
    confusion_measures,
    number_measures,
    rarer_class,
)
from analytics.evaluate.predictions import Column, read_predictions
from analytics.phrases import listed, quoted
from analytics.read.grid import cell_text
from analytics.read.inputs import Given, Input, InputFile
from analytics.recipe.tools import ScoreCells, ScoreColumns, called, score_options

MOST_CLASSES = 50


@dataclass(frozen=True)
class Scoring:
    measures: ClassMeasures | NumberMeasures
    notes: list[str]

    def summary(self) -> dict[str, Any]:
        return self.measures.summary() | {"notes": self.notes}


def score(table: Given | None = None, **options: Any) -> dict[str, Any]:
    """What `corazon score` prints: for a table's columns `actual` and `predicted`, or for `tp`, `fp`, `fn` and `tn`.

    Raises InputError when the table or the options cannot be used.
    """
    if not isinstance(table, str | os.PathLike):
        return scored(table, options).summary()
    if not Path(table).is_file() or not os.access(table, os.R_OK):
        raise InputError(f"There is no readable file at {table}.")
    return scored(InputFile(os.fspath(table), Path(table)), options).summary()


def scored(table: Input | None, given: Mapping[str, Any]) -> Scoring:
    options = score_options(given, has_table=table is not None)
    if isinstance(options, ScoreCells):
        positive = options.positive or "positive"
        classes = [positive, f"not {positive}" if options.positive else "negative"]
        confusion = np.array([[options.tp, options.fn], [options.fp, options.tn]])
        return Scoring(confusion_measures(confusion, classes, 0), [])
    assert table is not None
    notes: list[str] = []
    try:
        actual, predicted = read_predictions(table, options, notes)
    except InputError as error:
        raise InputError(_without_recipe(str(error))) from None
    notes = list(map(_without_recipe, notes))
    return Scoring(_measured(actual, predicted, options, notes), notes)


def _without_recipe(sentence: str) -> str:
    """The reader speaks of genes, and names its options as a recipe has them."""
    sentence = sentence.replace("each gene and a column for each sample", "each prediction and at least two columns")
    sentence = re.sub(r"; if that row is the header, name its ID column in read\.id_column", "", sentence)
    return re.sub(r"\bread\.(decimal|sheet)\b", r"\1", sentence)


def _measured(
    actual: Column, predicted: Column, options: ScoreColumns, notes: list[str]
) -> ClassMeasures | NumberMeasures:
    if options.task == "number":
        return _of_numbers(actual, predicted, options, notes)
    truth, calls = _labels(actual), _labels(predicted)
    recur = calls.is_in(truth.unique().implode()).all()
    are_numbers = np.isfinite(predicted.numbers).mean() > 0.5
    if predicted.is_numeric and options.threshold is not None:
        return _of_scores(actual, predicted, options, notes)
    if options.threshold is not None:
        predicted.require_numbers(" A threshold applies only to scores.")
    if not are_numbers or (recur and truth.n_unique() <= MOST_CLASSES):
        if are_numbers and not options.task and truth.n_unique() > 2:
            notes.append(
                'Every prediction is one of the actual values, so they are classes. If not, set task to "number".'
            )
        return _of_classes(actual, predicted, options, notes)
    if (
        options.task == "classes"
        and (not options.positive or truth.n_unique() > 2)
        and calls.n_unique() <= MOST_CLASSES
    ):
        return _of_classes(actual, predicted, options, notes)
    predicted.require_numbers(' If the column holds classes, set task to "classes".')
    if options.positive or options.task or np.isnan(actual.numbers).mean() >= 0.5:
        return _of_scores(actual, predicted, options, notes)
    if truth.n_unique() == 2:
        notes.append("The predictions are scored as amounts. If they are scores for a class, name it as positive.")
    return _of_numbers(actual, predicted, options, notes)


def _labels(column: Column) -> pl.Series:
    """Where classes are numbers, 1.0 and 1 are the same one."""
    if not column.is_numeric:
        return column.texts.str.normalize()
    values, places = np.unique(column.numbers + 0, return_inverse=True)
    return pl.Series(list(map(cell_text, values.tolist()))).gather(places)


def _of_numbers(actual: Column, predicted: Column, options: ScoreColumns, notes: list[str]) -> NumberMeasures:
    if options.positive or options.threshold is not None:
        raise InputError(
            'A number has neither a positive class nor a threshold. Leave them out, or set task to "classes".'
        )
    measures = number_measures(actual.require_numbers(), predicted.require_numbers())
    if np.ptp(actual.numbers) == 0:
        notes.append("The actual values do not vary, so R and R² are not defined.")
    return measures


def _of_classes(actual: Column, predicted: Column, options: ScoreColumns, notes: list[str]) -> ClassMeasures:
    truth, calls = _labels(actual), _labels(predicted)
    known = set(truth.unique())
    classes = sorted(known | set(calls.unique()), key=lambda name: (_as_number(name), name))
    strangers = [name for name in classes if name not in known]
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"The columns {quoted(actual.name)} and {quoted(predicted.name)} hold {len(classes):,} classes, and at "
            f"most {MOST_CLASSES} can be scored. Check that they are the right columns."
        )
    if len(known) > 1 and known.isdisjoint(calls.unique()):
        raise InputError(
            f"The predicted classes ({listed(strangers)}) are none of the actual ones ({listed(sorted(known))}). "
            "Spell them alike in both columns."
        )
    if len(classes) == 1:
        raise InputError(f"Every value is {quoted(classes[0])}, and scoring needs two classes.")
    if strangers:
        notes.append(f"Predicted, but never the actual class, and so always wrong: {listed(strangers)}.")
    plain = [normalize("NFKC", name).casefold().rstrip(".") for name in classes]
    if alike := [name for name, it in zip(classes, plain, strict=True) if plain.count(it) > 1]:
        notes.append(f"{listed(alike)} are scored as different classes. If they are the same, spell them alike.")
    codes, guesses = (side.cast(pl.Enum(classes)).to_physical().to_numpy().astype(np.intp) for side in (truth, calls))
    if options.positive:
        positive = classes.index(_positive(options.positive, classes))
    else:
        positive = rarer_class(codes, classes)
        notes.append(f"The positive class is {quoted(classes[positive])}, as the rarest (positive).")
    return class_measures(codes, guesses, classes, positive, None)


def _of_scores(actual: Column, predicted: Column, options: ScoreColumns, notes: list[str]) -> ClassMeasures:
    truth, scores = _labels(actual), predicted.numbers
    known = truth.unique().sort().to_list()
    if not options.positive:
        raise InputError(
            f"The column {quoted(predicted.name)} holds scores, so say which class a high score stands for. "
            f"{called(ScoreColumns, 'positive')} can be {listed(known).replace(' and ', ' or ')}."
        )
    positive = _positive(options.positive, known)
    if len(known) == 1:
        raise InputError(f"Every actual value is {quoted(positive)}, and scoring needs two classes.")
    other = next(name for name in known if name != positive) if len(known) == 2 else f"not {positive}"
    threshold = options.threshold
    if threshold is None:
        threshold, reason = _usual_threshold(scores)
        notes.append(f"Scores from {threshold:g} up are called {quoted(positive)}, {reason} (threshold).")
    codes, guesses = (truth != positive).to_numpy().astype(np.intp), (scores < threshold).astype(np.intp)
    measures = class_measures(codes, guesses, [positive, other], 0, np.column_stack([scores, -scores]))
    if measures.estimates["auc"].high < 0.5:
        notes.append(f"{quoted(positive)} scores lower than the rest. Perhaps a high score stands for another class.")
    return measures


def _usual_threshold(scores: np.ndarray) -> tuple[float, str]:
    """Chosen without the actual classes, which would flatter the result."""
    if scores.min() >= 0 and scores.max() <= 1:
        return 0.5, "as suits probabilities"
    if scores.min() < 0 < scores.max():
        return 0, "as suits scores of either sign"
    return float(np.median(scores)), "that being their median"


def _positive(name: str, classes: list[str]) -> str:
    name = normalize("NFC", name)
    alike = [it for it in classes if it.casefold() == name.casefold() or _as_number(it) == _as_number(name) < np.inf]
    if name in classes or len(alike) == 1:
        return name if name in classes else alike[0]
    raise InputError(f"{called(ScoreColumns, 'positive')} cannot be {quoted(name)}. The classes are {listed(classes)}.")


def _as_number(name: str) -> float:
    """Words come after all numbers."""
    try:
        return float(name)
    except ValueError:
        return np.inf
