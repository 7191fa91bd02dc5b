"""What genes' profiles run across: times, groups of replicates, or single samples."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.design import classes_of, smallest_groups
from analytics.figures.chart import Axis
from analytics.recipe import Recipe
from analytics.table import Indices, Matrix, Vector
from analytics.time_course import TimeCourse

MOST_COLUMNS_CROSSED = 2
MOST_GROUPS = 60


@dataclass(frozen=True)
class Conditions:
    """`of_sample` has each sample's place among the `names`, and `x` each name's place on the `axis`."""

    title: str
    names: list[str]
    of_sample: Indices
    x: Vector
    axis: Axis

    def means(self, values: Matrix) -> Matrix:
        """A column for each condition, from one for each sample."""
        members = self.of_sample[:, None] == np.arange(len(self.names))
        return values @ (members / members.sum(axis=0))


def in_time(course: TimeCourse) -> Conditions:
    times, of_sample = np.unique(course.times, return_inverse=True)
    return Conditions("Time", [f"{time:g}" for time in times], of_sample, times, Axis(course.title))


def in_groups(samples: pl.DataFrame, recipe: Recipe) -> Conditions | None:
    """The sheet's groupings, crossed while replicates remain. Those that the recipe is about lead; batches stay out."""
    compare, normalize = recipe.compare, recipe.normalize
    wanted = {compare and compare.by, normalize.keep_effect, recipe.influence and recipe.influence.by}
    columns = [samples.get_column(name) for name in smallest_groups(samples) if name != normalize.remove_batch]
    columns.sort(key=lambda it: (it.name not in wanted, not it.cast(pl.Float64, strict=False).has_nulls()))
    crossed: list[list[str]] = []
    groups = 1
    for column in columns:
        finer = len(set(zip(*crossed, column, strict=True)))
        if len(crossed) < MOST_COLUMNS_CROSSED and groups < finer <= min(MOST_GROUPS, len(samples) / 2):
            crossed, groups = [*crossed, column.to_list()], finer
    if not crossed:
        return None
    names, of_sample = classes_of(pl.Series(["/".join(cells) for cells in zip(*crossed, strict=True)]))
    return Conditions("Groups", names, of_sample, np.arange(len(names), dtype=float), Axis.named(names))
