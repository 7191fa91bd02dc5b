"""What an evaluation works on: the objects that can be used, with their values, target and units."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.design import annotation_column
from analytics.errors import InputError
from analytics.evaluate.material import Material, material_of
from analytics.evaluate.measures import rarer_class
from analytics.evaluate.target import Target, target_of
from analytics.evaluate.units import renumbered, units_of
from analytics.normalize.refusals import refuse_extreme, refuse_negative
from analytics.phrases import listed, quoted
from analytics.read.cells import is_missing
from analytics.recipe import Recipe
from analytics.recipe.evaluate import Evaluate
from analytics.table import Indices, Mask, Table

FEWEST_UNITS = 4
MOST_CLASSES = 100


@dataclass(frozen=True)
class Problem:
    recipe: Recipe
    ids: pl.Series
    material: Material
    target: Target
    units: Indices

    @property
    def options(self) -> Evaluate:
        assert self.recipe.evaluate
        return self.recipe.evaluate

    @property
    def positive(self) -> int:
        classes, named = self.target.classes, self.options.positive
        return rarer_class(self.target.values, classes) if named is None else classes.index(named)


def problem_of(analysis: Analysis) -> Problem:
    recipe, journal, noun = analysis.recipe, analysis.journal, analysis.object_noun
    options, annotation = recipe.evaluate, getattr(analysis.normalized.table, recipe.objects)
    assert options
    _require_usable_values(analysis, options)
    cells = _column(analysis, options.target, "evaluate.target")
    objects = _with_a_target(analysis, cells, options)
    groups = None if options.group is None else _column(analysis, options.group, "evaluate.group").gather(objects)
    material, target = material_of(analysis, objects), target_of(cells.gather(objects), options)
    points = material.averaged(material.values, np.arange(len(objects)))
    units = units_of(points if material.allowed.all() else points[:, material.allowed], groups, options, noun, journal)
    if target.classes and not (common := _in_common_classes(target, units, analysis, options)).all():
        objects, units, material = objects[common], renumbered(units[common]), material.keeping(np.flatnonzero(common))
        target = target_of(cells.gather(objects), options.model_copy(update={"task": "classes"}))
    _require_enough(target, units, options, noun)
    return Problem(recipe, annotation.to_series().gather(objects), material, target, units)


def _require_usable_values(analysis: Analysis, options: Evaluate) -> None:
    normalized, raw = analysis.normalized, analysis.normalized.raw
    if raw.kind == "distances":
        raise InputError("A predictor needs values, and a distance matrix has none. Leave out evaluate.")
    refuse_extreme(Table(normalized.before_batch_removal, raw.genes, raw.samples, raw.kind), "a predictor")
    if options.space == "ca":
        way_out = "Set a floor (normalize.floor), or learn from principal components (evaluate.space)."
        amounts = Table(normalized.before_log, raw.genes, raw.samples, raw.kind)
        refuse_negative(amounts, "Correspondence analysis", way_out)


def _column(analysis: Analysis, name: str, option: str) -> pl.Series:
    objects, table = analysis.recipe.objects, analysis.normalized.table

    def has_it(annotation: pl.DataFrame) -> bool:
        return name.casefold() in map(str.casefold, annotation.columns[1:])

    other = "samples" if objects == "genes" else "genes"
    if not has_it(getattr(table, objects)) and has_it(getattr(table, other)):
        raise InputError(
            f"{quoted(name)} ({option}) describes the {other}, and the recipe is about the {objects}. "
            f'Set what to group (objects) to "{other}".'
        )
    if objects == "samples" and not has_it(table.samples) and has_it(analysis.normalized.raw.samples):
        raise InputError(
            f"{quoted(name)} ({option}) differs between replicates that are averaged (normalize.average_by). Keep "
            "the replicates together instead of averaging them (evaluate.group)."
        )
    return annotation_column(getattr(table, objects), name, option, of=objects)


def _with_a_target(analysis: Analysis, cells: pl.Series, options: Evaluate) -> Indices:
    selection, noun = analysis.selection, analysis.object_noun
    selected = selection.kept if analysis.recipe.objects == "genes" else selection.samples
    known = ~is_missing(cells).to_numpy()
    if not (selected & known).any():
        raise InputError(f"None of the analysed {noun} has a {quoted(options.target)} (evaluate.target).")
    if (lacking := selected & ~known).any():
        ids = getattr(analysis.normalized.table, analysis.recipe.objects).to_series().alias("").filter(lacking)
        analysis.journal.note(
            f"The evaluation left out {len(ids):,} of the {noun} for having no {quoted(options.target)}: "
            f"{listed(ids.to_list())}."
        )
    return np.flatnonzero(selected & known)


def _in_common_classes(target: Target, units: Indices, analysis: Analysis, options: Evaluate) -> Mask:
    """A class within one unit is never in the training set when it is tested."""
    spread = np.bincount(np.unique(np.column_stack([target.values, units]), axis=0)[:, 0])
    rare = [name for name, count in zip(target.classes, spread, strict=True) if count < 2]
    apart = f"two {analysis.object_noun}" if units.max() + 1 == len(units) else "two separate groups"
    if len(spread) - len(rare) < 2:
        short = f", which {listed(rare)} {'has' if len(rare) == 1 else 'have'} not" if rare else ", and it has one"
        raise InputError(
            f"To predict {quoted(options.target)} (evaluate.target), two of its classes must each have at least "
            f"{apart}{short}. {_way_out(options)}"
        )
    if rare:
        analysis.journal.note(
            f"A class needs {apart}, one to learn from and one to test, so the evaluation left out {listed(rare)}."
        )
    return spread[target.values] >= 2


def _require_enough(target: Target, units: Indices, options: Evaluate, noun: str) -> None:
    name = f"{quoted(options.target)} (evaluate.target)"
    if (count := units.max() + 1) < FEWEST_UNITS:
        raise InputError(
            f"Evaluating a predictor of {name} needs at least {FEWEST_UNITS} {noun} or groups that can be kept apart, "
            f"and there are {count}. {_way_out(options)}"
        )
    if np.ptp(target.values) == 0:
        raise InputError(f"{name} is the same for all {noun}, so there is nothing to predict.")
    if len(target.classes) > MOST_CLASSES:
        raise InputError(f"{name} has {len(target.classes):,} classes, and at most {MOST_CLASSES} can be predicted.")
    if options.positive is not None and options.positive not in target.classes:
        raise InputError(
            f"The positive class (evaluate.positive) cannot be {quoted(options.positive)}: the evaluated classes are "
            f"{listed(target.classes, most=12)}."
        )


def _way_out(options: Evaluate) -> str:
    if options.joins_similar:
        return "Raise the correlation that joins them (evaluate.similarity), or name the groups (evaluate.group)."
    if options.group:
        ways = "smaller groups (evaluate.group)" + ", none (evaluate.find_group)" * options.find_group
        return f"Each {quoted(options.group)} is one group. Choose {ways}, or another target."
    return "Choose another target."
