"""What genes' profiles run across: times, groups of replicates, or single samples."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.design import classes_of, smallest_groups
from analytics.figures.chart import Axis
from analytics.phrases import listed
from analytics.read.vocabulary import DONOR, TECHNICAL
from analytics.recipe import Recipe
from analytics.table import Indices, Matrix, Vector
from analytics.time_course import TimeCourse

MOST_COLUMNS_CROSSED = 2
MOST_GROUPS = 60


@dataclass(frozen=True)
class Conditions:
    """`of_sample` has each sample's place among the `names`, and `x` each name's place on the `axis`."""

    title: str
    source: str
    names: list[str]
    of_sample: Indices
    x: Vector
    axis: Axis

    def means(self, values: Matrix) -> Matrix:
        """A column for each condition, from one for each sample."""
        members = self.of_sample[:, None] == np.arange(len(self.names))
        return values @ (members / members.sum(axis=0))

    def share_of(self, profile: Vector) -> float:
        """How much of its variance over the samples lies between the conditions."""
        return float(self.means(profile)[self.of_sample].var() / profile.var())

    def divide(self, other: Conditions) -> bool:
        """Whether these tell apart some samples that the others do not."""
        return len(set(zip(self.of_sample, other.of_sample, strict=True))) > len(other.names)


def in_time(course: TimeCourse) -> Conditions:
    times, of_sample = np.unique(course.times, return_inverse=True)
    return Conditions("Time", course.source, [f"{time:g}" for time in times], of_sample, times, Axis(course.title))


def in_groups(samples: pl.DataFrame, recipe: Recipe) -> Conditions | None:
    """The sheet's groupings, crossed while replicates remain."""
    crossed: list[pl.Series] = []
    groups = 1
    for column in _groupings(samples, recipe):
        finer = len(set(zip(*crossed, column, strict=True)))
        if len(crossed) < MOST_COLUMNS_CROSSED and groups < finer <= min(MOST_GROUPS, len(samples) / 2):
            crossed, groups = [*crossed, column], finer
    if not crossed:
        return None
    names, of_sample = classes_of(pl.Series(["/".join(cells) for cells in zip(*crossed, strict=True)]))
    source, x = listed([column.name for column in crossed]), np.arange(len(names), dtype=float)
    return Conditions("Groups", source, names, of_sample, x, Axis.named(names))


def _groupings(samples: pl.DataFrame, recipe: Recipe) -> list[pl.Series]:
    """Those that the recipe is about lead, and words come before numbers. Batches stay out, and donors if they can."""
    compare, evaluate, normalize = recipe.compare, recipe.evaluate, recipe.normalize
    named = [compare and compare.by, evaluate and evaluate.target, recipe.label, normalize.keep_effect]
    wanted = {name.casefold() for name in [*named, recipe.influence and recipe.influence.by] if name}
    names = [name for name in smallest_groups(samples) if name.casefold() in wanted or name not in TECHNICAL]
    names = [name for name in names if name.casefold() != (normalize.remove_batch or "").casefold()]
    names = [name for name in names if name.casefold() in wanted or name not in DONOR] or names
    return sorted(
        map(samples.get_column, names),
        key=lambda it: (it.name.casefold() not in wanted, not it.cast(pl.Float64, strict=False).has_nulls()),
    )
