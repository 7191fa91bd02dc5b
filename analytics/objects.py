from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import polars as pl

from analytics.table import Matrix, Table


@dataclass(frozen=True)
class Objects:
    """The analysed table, turned so that each row of `points` is one of the things that are clustered and drawn."""

    points: Matrix
    annotation: pl.DataFrame
    attributes: pl.DataFrame

    @classmethod
    def of(cls, table: Table, objects: Literal["genes", "samples"]) -> Self:
        if objects == "genes":
            return cls(np.ascontiguousarray(table.values), table.genes, table.samples)
        return cls(np.ascontiguousarray(table.values.T), table.samples, table.genes)

    @property
    def ids(self) -> pl.Series:
        return self.annotation.to_series()
