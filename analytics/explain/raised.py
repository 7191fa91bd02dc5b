"""The genes that are most raised in each group of samples. A tree needs only one of them, and a reader wants more."""

from typing import NamedTuple

import numpy as np

from analytics.table import Indices, Mask, Matrix, Vector
from analytics.threads import in_order, spans

MOST_PER_GROUP = 100
VALUES_RANKED_AT_ONCE = 500_000


class Raised(NamedTuple):
    """One group's features, the best first. An AUC is how often a member is higher than another; a tie counts half."""

    features: Indices
    differences: Vector
    aucs: Vector


def raised_in_each(points: Matrix, groups: list[Mask]) -> list[Raised]:
    """By falling AUC. Few samples give many genes the same one, and the larger difference then leads."""
    from scipy.stats import rankdata  # slow to import

    def rank_sums(some: slice) -> Matrix:
        return inside @ rankdata(points[:, some], axis=0)

    inside, pieces = np.array(groups, dtype=float), spans(points.shape[1], VALUES_RANKED_AT_ONCE // len(points) + 1)
    members, sums = inside.sum(axis=1, keepdims=True), inside @ points
    others = len(points) - members
    differences = sums / members - (points.sum(axis=0) - sums) / others
    aucs = (np.hstack(list(in_order(rank_sums, pieces))) / members - (members + 1) / 2) / others
    return list(map(_best, differences, aucs, strict=True))


def _best(differences: Vector, aucs: Vector) -> Raised:
    order = np.lexsort((-differences, -aucs))
    best = order[((aucs > 0.5) & (differences > 0))[order]][:MOST_PER_GROUP]
    return Raised(best, differences[best], aucs[best])
