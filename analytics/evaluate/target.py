"""What is to be predicted, and for which objects it is known."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.read.cells import Sort, sorts_of
from analytics.read.numbers import readable_numbers
from analytics.recipe.evaluate import Evaluate
from analytics.table import Indices, Vector

LARGEST_NUMBER = 1e100
STRATA_OF_A_NUMBER = 5


@dataclass(frozen=True)
class Target:
    """Each object's number, or its place in `classes`. A number has no classes."""

    values: np.ndarray
    classes: list[str]

    def of(self, objects: np.ndarray) -> Self:
        return replace(self, values=self.values[objects])

    @property
    def strata(self) -> Indices:
        """What every fold should have its share of."""
        if self.classes:
            return self.values
        return np.searchsorted(np.sort(self.values), self.values) * STRATA_OF_A_NUMBER // len(self.values)

    def losses(self, predicted: np.ndarray) -> Vector:
        return (predicted != self.values).astype(float) if self.classes else (predicted - self.values) ** 2

    def as_cells(self, values: np.ndarray) -> pl.Series:
        return pl.Series(self.classes).gather(values) if self.classes else pl.Series(values)


def is_number(cells: pl.Series) -> bool:
    """Whether a target is a number: it is unless it holds text, or has only two values."""
    sorts = sorts_of(cells.cast(pl.String).str.strip_chars().drop_nulls().unique())
    return bool((sorts != Sort.WORD).all() and (sorts == Sort.NUMBER).sum() > 2)


def target_of(cells: pl.Series, options: Evaluate) -> Target:
    """From cells that are all filled in."""
    if options.task == "classes" or (options.task is None and not is_number(cells)):
        classes = sorted(set(cells))
        return Target(cells.cast(pl.Enum(classes)).to_physical().to_numpy().astype(np.intp), classes)
    numbers = _numbers_in(cells, options.target)
    if (unusable := ~(np.abs(numbers) < LARGEST_NUMBER)).any():
        raise InputError(
            f"{quoted(options.target)} cannot be predicted as a number (evaluate.task): it holds "
            f"{quoted(cells[int(unusable.argmax())])}, and {counted(unusable.sum(), 'such cell')} in all."
        )
    if options.positive is not None:
        raise InputError(
            f"{quoted(options.target)} is predicted as a number, which has no positive class (evaluate.positive). "
            "Leave that out, or predict it as classes (evaluate.task)."
        )
    return Target(numbers, [])


def _numbers_in(cells: pl.Series, name: str) -> Vector:
    """By the decimal mark that reads more of them."""
    with_point, with_comma = (readable_numbers([cells], mark)[:, 0] for mark in (".", ","))
    if not np.isnan(with_point + with_comma).any() and cells.str.contains(",").any():
        raise InputError(
            f"In {quoted(name)} (evaluate.target), the comma of {quoted(cells.filter(cells.str.contains(','))[0])} "
            "could mark decimals or thousands. Write the numbers with no comma."
        )
    return with_comma if np.isnan(with_comma).sum() < np.isnan(with_point).sum() else with_point
