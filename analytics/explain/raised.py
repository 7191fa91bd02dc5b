"""The genes that are most raised in each group of samples. A tree needs only one of them, and a reader wants more."""

from typing import NamedTuple

import numpy as np

from analytics.table import Indices, Mask, Matrix, Vector

MOST_PER_GROUP = 100


class Raised(NamedTuple):
    """One group's features, the best first. An AUC is how often a member is higher than another; a tie counts half."""

    features: Indices
    differences: Vector
    aucs: Vector


class Ranking:
    def __init__(self, points: Matrix) -> None:
        from scipy.stats import rankdata  # slow to import

        self._points, self._totals, self._ranks = points, points.sum(axis=0), rankdata(points, axis=0)

    def raised_in(self, inside: Mask) -> Raised:
        """By falling AUC. Few samples give many genes the same one, and the larger difference then leads."""
        members, others, sums = int(inside.sum()), int((~inside).sum()), self._points[inside].sum(axis=0)
        differences = sums / members - (self._totals - sums) / others
        aucs = (self._ranks[inside].mean(axis=0) - (members + 1) / 2) / others
        order = np.lexsort((-differences, -aucs))
        best = order[((aucs > 0.5) & (differences > 0))[order]][:MOST_PER_GROUP]
        return Raised(best, differences[best], aucs[best])
