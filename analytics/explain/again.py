"""Clusters changed points the way that the full result was made: with its k, or its bandwidth."""

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.cluster.dispatch import run_method
from analytics.cluster.kmeans import lloyd
from analytics.cluster.numbering import UNASSIGNED, numbered_by_size
from analytics.distance import without_distance
from analytics.engine.screen import screen_of
from analytics.engine.space import distinct_rows, for_kernels, in_space, near_origin
from analytics.journal import Journal
from analytics.recipe.cluster import Cluster, Distance, KMeans, WithK
from analytics.table import Indices, Matrix

# Two partitions are compared in a table with a cell for each pair of clusters.
MOST_CLUSTERS = 3000


def settled_options(analysis: Analysis, study: str) -> Cluster | None:
    """The recipe's method with nothing left to choose, or None with a note if its clusters cannot be compared."""
    options, clustering = analysis.recipe.cluster, analysis.clustering
    assert options
    assert clustering
    k = len(clustering.sizes)
    if not 1 < k <= MOST_CLUSTERS:
        reason = "there is only one cluster" if k == 1 else f"there are more than {MOST_CLUSTERS:,} clusters"
        analysis.journal.note(f"{study.capitalize()} was not measured, since {reason}.")
        return None
    return options.settled(k, clustering.facts)


def cluster_again(points: Matrix, options: Cluster, *, seed: int, start: Indices | None = None) -> Indices:
    """Never refuses: points with no distance stay unassigned, and too few distinct ones make fewer clusters than k.

    K-Means goes on from the labels in `start`, where there are any.
    """
    points = for_kernels(points)
    if (flat := without_distance(points, options.metric)).any():
        labels = np.full(len(points), UNASSIGNED, dtype=np.intp)
        if not flat.all():
            labels[~flat] = cluster_again(points[~flat], options, seed=seed)
        return labels
    if isinstance(options, WithK) and (few := _too_few(points, options.metric, options.count)) is not None:
        return numbered_by_size(few)
    if isinstance(options, KMeans) and start is not None:
        screen = screen_of(near_origin(points))
        return lloyd(screen, cluster_means(screen.exact, start), options.max_iter, 0.0)[1] + 1
    return run_method(points, options, seed=seed, journal=Journal()).labels


def _too_few(points: Matrix, metric: Distance, k: int) -> Indices | None:
    """Each point's number among the distinct ones, if those are fewer than k. The first rows mostly settle it."""
    for rows in (points[: 4 * k], points):
        distinct = distinct_rows(in_space(rows, metric)[0])
        if len(distinct.first) >= k:
            return None
    return distinct.of_row
