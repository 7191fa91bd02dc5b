"""How well a table falls into 1, 2, 3, … clusters."""

from typing import NamedTuple

import numpy as np

from analytics.cluster import hierarchical
from analytics.cluster.dispatch import run_method
from analytics.cluster.kmeans import TOLERANCE, lloyd
from analytics.cluster.starts import spread_out_starts
from analytics.cluster.tree import cut_tree
from analytics.engine.pairs import padded_distances
from analytics.engine.screen import screen_of
from analytics.engine.space import near_origin
from analytics.journal import Journal
from analytics.recipe.cluster import Hierarchical, KMeans, WithK
from analytics.table import Indices, Matrix, Vector

# Clusters of identical objects have no spread, whose logarithm must stay finite.
LEAST_SPREAD = 1e-9


class Curves(NamedTuple):
    """One value for each k from 1. `spread` is W of R's clusGap, and the silhouette of one cluster is NaN."""

    spread: Vector
    silhouette: Vector


def curves_of(points: Matrix, options: WithK, most: int, random: np.random.Generator) -> Curves:
    """Memory grows with the square of the points, so this is for a sample."""
    distances = padded_distances(points, options.metric)[:, : len(points)]
    return measured(distances, _partitions(points, options, most, random))


def measured(distances: Matrix, partitions: Indices) -> Curves:
    """Row i of `partitions` numbers i + 1 clusters from 0. One product sums the distances to every cluster of each."""
    most, count = partitions.shape
    first, objects = np.arange(most).cumsum(), np.arange(count)
    clusters = partitions + first[:, None]
    members = np.zeros((first[-1] + most, count))
    members[clusters, objects] = 1
    sums, sizes = members @ distances, members.sum(axis=1)
    to_own, own_sizes = sums[clusters, objects], sizes[clusters]
    spread = (to_own / own_sizes).sum(axis=1) / 4
    with np.errstate(invalid="ignore", divide="ignore"):
        sums /= sizes[:, None]
        sums[clusters, objects] = np.inf
        within, nearest = to_own / (own_sizes - 1), np.fmin.reduceat(sums, first)
        silhouette = np.nan_to_num((nearest - within) / np.maximum(within, nearest)).mean(axis=1)
    silhouette[0] = np.nan
    return Curves(np.maximum(spread, LEAST_SPREAD * spread[0]), silhouette)


def _partitions(points: Matrix, options: WithK, most: int, random: np.random.Generator) -> Indices:
    """One tree serves every k, and so does K-Means' set-up. Any other method is run for each."""
    ks = range(1, most + 1)
    if isinstance(options, Hierarchical):
        tree = hierarchical.cluster(points, options.with_k(1), seed=0, journal=Journal()).tree
        assert tree is not None
        return np.array([np.unique(cut_tree(tree, k), return_inverse=True)[1] for k in ks])
    if not isinstance(options, KMeans):
        seed = int(random.integers(1 << 31))
        return np.array([run_method(points, options.with_k(k), seed=seed, journal=Journal()).labels - 1 for k in ks])
    screen, tolerance = screen_of(near_origin(points)), TOLERANCE * points.var(axis=0).mean()

    def best(k: int) -> Indices:
        starts = (screen.exact[spread_out_starts(screen, k, random)] for _ in range(options.restarts))
        return min((lloyd(screen, it, options.max_iter, tolerance) for it in starts), key=lambda ended: ended[0])[1]

    return np.array([best(k) for k in ks])
