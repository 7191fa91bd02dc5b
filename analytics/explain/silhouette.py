import numpy as np
from sklearn.metrics import silhouette_samples

from analytics.cluster.clustering import UNASSIGNED
from analytics.distance import for_scipy
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix, Vector


def silhouettes(points: Matrix, labels: Indices, metric: Distance) -> Vector:
    """Each object's silhouette (Rousseeuw 1987): 0 alone in its cluster, NaN if unassigned or with one cluster."""
    assigned = labels != UNASSIGNED
    widths = np.full(len(points), np.nan)
    if labels.max() == assigned.sum() > 1:
        widths[assigned] = 0
    elif labels.max() > 1:
        rows, name = for_scipy(points[assigned], metric)
        widths[assigned] = silhouette_samples(rows, labels[assigned], metric=name)
    return widths
