"""The distances between objects."""

import numpy as np
from scipy.stats import rankdata

from analytics.normalize.scaling import constant_rows
from analytics.recipe.cluster import Distance
from analytics.table import Mask, Matrix

SCIPY_NAMES = {"pearson": "correlation", "spearman": "correlation", "manhattan": "cityblock", "given": "precomputed"}


def without_distance(points: Matrix, metric: Distance) -> Mask:
    """The rows that have no direction: constant ones under a correlation, zero ones under the cosine."""
    if metric in ("pearson", "spearman"):
        return constant_rows(points)
    if metric == "cosine":
        return ~(np.abs(points) > 0).any(axis=1)
    return np.zeros(len(points), dtype=bool)


def for_scipy(points: Matrix, metric: Distance) -> tuple[Matrix, str]:
    return rankdata(points, axis=1) if metric == "spearman" else points, SCIPY_NAMES.get(metric, metric)
