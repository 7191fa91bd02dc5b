"""Which objects have a distance at all. `analytics.engine` measures it."""

import numpy as np

from analytics.normalize.scaling import constant_rows
from analytics.recipe.cluster import Distance
from analytics.table import Mask, Matrix


def without_distance(points: Matrix, metric: Distance) -> Mask:
    """The rows that have no direction: constant ones under a correlation, zero ones under the cosine."""
    if metric in ("pearson", "spearman"):
        return constant_rows(points)
    if metric == "cosine":
        return np.count_nonzero(np.abs(points) > 0, axis=1) == 0
    return np.zeros(len(points), dtype=bool)
