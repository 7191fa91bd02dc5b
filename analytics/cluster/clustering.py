from dataclasses import dataclass, field

import numpy as np

from analytics.cluster.bandwidth import BandwidthScan
from analytics.engine.compiled import kernel
from analytics.engine.space import for_kernels
from analytics.engine.tiles import one_pair
from analytics.errors import InputError
from analytics.phrases import counted
from analytics.table import Indices, Matrix


@dataclass(frozen=True)
class Clustering:
    """`labels` count from 1 by falling size. `tree` is in scipy's form; `facts` go into the summary."""

    labels: Indices
    tree: Matrix | None = None
    facts: dict[str, float] = field(default_factory=dict)
    bandwidths: BandwidthScan | None = None

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels)[1:]


def refuse_k_above(distinct: int, k: int) -> None:
    if k > distinct:
        raise InputError(
            f"{counted(k, 'cluster')} cannot be made from only {counted(distinct, 'distinct object')}. "
            "Lower the number of clusters (cluster.k)."
        )


def cluster_means(points: Matrix, labels: Indices) -> Matrix:
    """One row per cluster, from cluster 1 on."""
    sums = np.zeros((labels.max() + 1, points.shape[1]))
    _add_up(for_kernels(points), labels, sums)
    return sums[1:] / np.bincount(labels)[1:, None]


def inertia(points: Matrix, labels: Indices) -> float:
    """The sum of squared distances from each assigned object to its cluster's mean."""
    return squares_around(for_kernels(points), cluster_means(points, labels), labels - 1)


@kernel
def _add_up(points: Matrix, labels: Indices, sums: Matrix) -> None:
    for point in range(len(points)):
        row, into = points[point], sums[labels[point]]
        for coordinate in range(len(row)):
            into[coordinate] += row[coordinate]


@kernel
def squares_around(points: Matrix, centres: Matrix, centre_of: Indices) -> float:
    squares = 0.0
    for point in range(len(points)):
        if centre_of[point] >= 0:
            squares += one_pair(points, point, centres, centre_of[point], False)
    return squares
