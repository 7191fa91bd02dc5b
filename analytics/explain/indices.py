"""How compact and how far apart the clusters are, by their centres. As scikit-learn's, over the assigned objects."""

from typing import NamedTuple

import numpy as np

from analytics.cluster.clustering import cluster_means
from analytics.cluster.numbering import UNASSIGNED
from analytics.engine.tiles import EUCLIDEAN, aligned, fill_distances, packed
from analytics.table import Indices, Matrix, Vector
from analytics.threads import spans

ROWS_AT_ONCE = 1024


class CentreIndices(NamedTuple):
    calinski_harabasz: float
    davies_bouldin: float


def centre_indices(points: Matrix, labels: Indices) -> CentreIndices | None:
    """None for one cluster, or one for each object, where neither index is defined."""
    assigned, sizes = np.flatnonzero(labels != UNASSIGNED), np.bincount(labels)[1:]
    if not 1 < len(sizes) < len(assigned):
        return None
    means = cluster_means(points, labels)
    pieces = (assigned[piece] for piece in spans(len(assigned), ROWS_AT_ONCE))
    radii = np.concatenate([np.linalg.norm(points[rows] - means[labels[rows] - 1], axis=1) for rows in pieces])
    within = radii @ radii / (len(assigned) - len(sizes))
    between = sizes @ ((means - np.average(means, axis=0, weights=sizes)) ** 2).sum(axis=1) / (len(sizes) - 1)
    mean_radii = np.bincount(labels[assigned] - 1, radii) / sizes
    return CentreIndices(float(between / within) if within else 1.0, _davies_bouldin(means, mean_radii))


def _davies_bouldin(means: Matrix, radii: Vector) -> float:
    """In blocks, since Mean Shift can give thousands of clusters."""
    panels, every, worst = packed(means), np.arange(len(means)), np.empty(len(means))
    distances = aligned((64, len(panels) * panels.shape[2]))
    for block in spans(len(means), len(distances)):
        fill_distances(distances, means, every[block], panels, EUCLIDEAN)
        apart = distances[: block.stop - block.start, : len(means)]
        worst[block] = ((radii[block, None] + radii) / np.where(apart > 0, apart, np.inf)).max(axis=1)
    return float(worst.mean())
