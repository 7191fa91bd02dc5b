"""Influence beside its peer, run once per attribute from the same starts.

python -m benchmarks.influence [--table NAME] [--only METHOD...]

Our time is that of the whole study: it includes the noise floor and the matching of labels, which the peer is spared.
"""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import fastcluster
import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.cluster.hierarchy import fcluster
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans, MeanShift
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

from analytics import analyse
from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.explain import influence
from analytics.recipe import parse_recipe
from benchmarks.contest import Contest, print_heading, run_contest, unthrottle_blas
from benchmarks.tables import TABLES

K = 12
WARD_GENES, MEAN_SHIFT_GENES = 6000, 500

# Gives the labels of the points without one column.
Peer = Callable[[int], np.ndarray]


def clustered(points: np.ndarray, **cluster: Any) -> Analysis:
    table = pd.DataFrame(points).rename(index="g{}".format, columns="s{}".format)
    analysis = analyse(table, {"read": {"kind": "logged"}, "cluster": cluster})._analysis
    analysis.recipe = parse_recipe(analysis.recipe.as_given() | {"influence": True})
    return analysis


def contest(
    work: str, library: str, analysis: Analysis, peers: list[tuple[Peer, int]], *, exact: bool = True
) -> Contest:
    """Each peer comes with the number of processes that share its rounds.

    One that is not `exact` ends some rounds with other labels. It has the lower target of K-Means in single precision.
    """
    columns = range(analysis.objects.points.shape[1])

    def ours() -> list[np.ndarray]:
        with threadpool_limits(1, "blas"):
            return [it.labels for it in influence.study(analysis).rounds]

    def theirs(peer: Peer, processes: int) -> list[np.ndarray]:
        return Parallel(processes)(map(delayed(peer), columns))

    return Contest(
        f"{work}, {len(analysis.objects.points):,} genes",
        library,
        4 if exact else 1.5,
        ours,
        [partial(theirs, *peer) for peer in peers],
        lambda our, their: np.mean(list(map(adjusted_rand_score, our, their, strict=True))) >= (1 if exact else 0.99),
    )


def kmeans_peer(points: np.ndarray, centres: np.ndarray, algorithm: str, column: int) -> np.ndarray:
    """To a standstill, since a tolerance would end with other labels."""
    model = KMeans(K, init=np.delete(centres, column, axis=1), tol=0, algorithm=algorithm, copy_x=False)
    return model.fit(np.delete(points, column, axis=1)).labels_


def ward_peer(points: np.ndarray, column: int) -> np.ndarray:
    tree = fastcluster.linkage(pdist(np.delete(points, column, axis=1)), "ward", preserve_input=False)
    return fcluster(tree, K, "maxclust")


def mean_shift_peer(points: np.ndarray, bandwidth: float, column: int) -> np.ndarray:
    return MeanShift(bandwidth=bandwidth).fit_predict(np.delete(points, column, axis=1))


def kmeans_contest(points: np.ndarray, dtype: type) -> Contest:
    analysis = clustered(points, method="kmeans", k=K)
    centres = cluster_means(points, analysis.clustering.labels)
    given = points.astype(dtype), centres.astype(dtype)
    peers = [(partial(kmeans_peer, *given, name), jobs) for name in ("lloyd", "elkan") for jobs in (1, -1)]
    return contest(f"K-Means, k = {K}", f"scikit-learn, {np.dtype(dtype)}", analysis, peers, exact=dtype is np.float64)


def ward_contest(points: np.ndarray) -> Contest:
    points = some_of(points, WARD_GENES)
    analysis = clustered(points, method="hierarchical", k=K)
    return contest(f"Ward, k = {K}", "fastcluster", analysis, [(partial(ward_peer, points), -1)])


def mean_shift_contest(points: np.ndarray) -> Contest:
    points = some_of(points, MEAN_SHIFT_GENES)
    analysis = clustered(points, method="meanshift")
    peer = partial(mean_shift_peer, points, analysis.clustering.facts["bandwidth"])
    return contest("Mean Shift", "scikit-learn", analysis, [(peer, -1)])


def some_of(points: np.ndarray, count: int) -> np.ndarray:
    return points[np.sort(np.random.default_rng(0).permutation(len(points))[:count])]


CONTESTS = {
    "kmeans": partial(kmeans_contest, dtype=np.float64),
    "kmeans32": partial(kmeans_contest, dtype=np.float32),
    "ward": ward_contest,
    "meanshift": mean_shift_contest,
}


def main() -> int:
    unthrottle_blas()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", choices=TABLES, default="bladder")
    parser.add_argument("--only", nargs="+", choices=CONTESTS, default=list(CONTESTS))
    arguments = parser.parse_args()
    points = TABLES[arguments.table]()
    print_heading(f"Influence of {points.shape[1]:,} samples, {arguments.table}")
    agreed = [run_contest(CONTESTS[name](points)) for name in arguments.only]
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
