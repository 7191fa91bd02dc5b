"""95% intervals for classes, by Rubin's Bayesian bootstrap.

Each unit gets a random weight, not a whole number of draws. No resample then lacks a class, and imaginary objects can
take part with a fraction of a weight: that keeps a small sample without a mistake from claiming certainty. For a
proportion the result is Jeffreys' interval.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from analytics.table import Indices, Matrix, Vector

ROUNDS = 2000
# More units than this are dealt at random into as many pools. Pools are as independent as units, and bound the work.
MOST_POOLS = 500


class Estimate(NamedTuple):
    """All three are NaN where the measure is not defined, and the ends alone where it has no interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float | Vector, resampled: Vector) -> Self:
        found = resampled[np.isfinite(resampled)]
        if not (np.isfinite(value) and len(found)):
            return cls(np.nan, np.nan, np.nan)
        low, high = np.quantile(found, [0.025, 0.975])
        return cls(float(value), float(min(low, value)), float(max(high, value)))


@dataclass(frozen=True)
class Bootstrap:
    """`weights` has a row per round and a column per pool; `pools` says which pool each prediction is in."""

    pools: Indices
    weights: Matrix
    rows_per_unit: float
    random: np.random.Generator

    @classmethod
    def of_rows(cls, rows: int, units: Indices | None, seed: int) -> Self:
        random = np.random.default_rng(seed)
        numbered = np.arange(rows) if units is None else np.unique(units, return_inverse=True)[1]
        count = int(numbered.max()) + 1
        pools = (random.permutation(count) % MOST_POOLS)[numbered]
        return cls(pools, random.standard_exponential((ROUNDS, min(count, MOST_POOLS))), rows / count, random)

    @classmethod
    def of_counts(cls, counts: Indices, seed: int) -> Self:
        """Each row stands for so many like predictions, whose weights add up to a gamma variate."""
        random = np.random.default_rng(seed)
        return cls(np.arange(len(counts)), random.standard_gamma(counts, (ROUNDS, len(counts))), 1, random)

    def counts(self, codes: Indices, size: int) -> Matrix:
        """How often each code below `size` occurs in each round."""
        width = self.weights.shape[1]
        return self.weights @ np.bincount(self.pools * size + codes, minlength=width * size).reshape(width, size)

    def imagined(self, share: float, size: int) -> Matrix:
        """Each round's weights of `size` imaginary units, that count for `share` of a real one each."""
        return self.random.standard_gamma(share, (ROUNDS, size)) * self.rows_per_unit
