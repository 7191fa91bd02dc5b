"""The one data type that every step takes and gives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from analytics.recipe.read import Kind

type Matrix = NDArray[np.float64]
type Vector = NDArray[np.float64]
type Mask = NDArray[np.bool_]
type Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Table:
    """Values of genes (rows) in samples (columns), with what is known about each.

    `values` is NaN where a cell is missing and never infinite. Readers lay it out column by column, which is how
    normalization walks it and how it is written. `genes` and `samples` hold only text: first the unique IDs, then
    any annotation, null where absent. `lengths` are in bases, NaN where unknown.
    """

    values: Matrix
    genes: pl.DataFrame
    samples: pl.DataFrame
    kind: Kind
    lengths: Vector | None = None

    @property
    def gene_ids(self) -> pl.Series:
        return self.genes.to_series()

    @property
    def sample_ids(self) -> pl.Series:
        return self.samples.to_series()

    def keeping_genes(self, keep: Mask) -> Self:
        lengths = None if self.lengths is None else self.lengths[keep]
        return replace(self, values=self.values[keep], genes=self.genes.filter(keep), lengths=lengths)

    def keeping_samples(self, keep: Mask) -> Self:
        return self if keep.all() else replace(self, values=self.values[:, keep], samples=self.samples.filter(keep))


def made_unique(names: Iterable[str]) -> list[str]:
    """Give each repeat of a name a suffix that no other name has: a, a_2, a_3."""
    unique = list(names)
    taken = set(unique)
    last_suffix: dict[str, int] = {}
    for position, name in enumerate(unique):
        if name not in last_suffix:
            last_suffix[name] = 1
            continue
        while unique[position] in taken:
            last_suffix[name] += 1
            unique[position] = f"{name}_{last_suffix[name]}"
        taken.add(unique[position])
    return unique
