"""Clustering, silhouettes and TMM beside their peers, then the peak memory of whole jobs.

python -m benchmarks.clustering [--tables NAME...] [--only TEXT...] [--parts speed tmm memory]
"""

import argparse
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import fastcluster
import numpy as np
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans, MeanShift, estimate_bandwidth
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from analytics.cluster import hierarchical, kmeans, meanshift
from analytics.cluster.bandwidth import bandwidth_at
from analytics.cluster.clustering import Clustering, inertia
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.normalize.tmm import tmm_size_factors
from analytics.recipe import parse_recipe
from analytics.warm_up import load_kernels
from benchmarks.contest import Contest, SelfTimed, in_r, print_heading, run_contest, unthrottle_blas
from benchmarks.memory import print_peaks
from benchmarks.tables import TABLES, simulated_counts

METHODS = {"hierarchical": hierarchical, "kmeans": kmeans, "meanshift": meanshift}
FASTCLUSTER_NAMES = {"ward.d2": "ward", "ward.d": "ward", "mcquitty": "weighted"}
LINKAGES = ("ward.d2", "ward.d", "single", "complete", "average", "mcquitty", "median", "centroid")
ON_CORRELATION = ("ward.d2", "average")
EDGER = "suppressMessages(library(edgeR)); work <- function() calcNormFactors(table)"

close = partial(np.allclose, rtol=1e-6, atol=1e-7)


def ours(points: np.ndarray, method: str, **options: Any) -> Clustering:
    recipe = parse_recipe({"cluster": {"method": method, **options}})
    return METHODS[method].cluster(points, recipe.cluster, seed=0, journal=Journal())


def linkage_contest(points: np.ndarray, linkage: str, distance: str) -> Contest:
    name, unsquared = FASTCLUSTER_NAMES.get(linkage, linkage), linkage == "ward.d"

    def on_matrix() -> np.ndarray:
        distances = pdist(points, "correlation" if distance == "pearson" else distance)
        tree = fastcluster.linkage(
            np.sqrt(distances, out=distances) if unsquared else distances, name, preserve_input=False
        )
        return tree[:, 2] ** (2 if unsquared else 1)

    peers = [on_matrix]
    if distance == "euclidean" and linkage in ("ward.d2", "single", "median", "centroid"):
        peers.append(lambda: fastcluster.linkage_vector(points, name)[:, 2])
    return Contest(
        f"{linkage}, {distance}",
        "fastcluster",
        4 if (linkage, distance) == ("ward.d2", "euclidean") else 3,
        lambda: ours(points, "hierarchical", linkage=linkage, distance=distance).tree[:, 2],
        peers,
        close,
    )


def kmeans_contest(points: np.ndarray, dtype: type, target: float) -> Contest:
    """The starts are random, so agreeing means an inertia within 1% of the peer's, or lower."""
    theirs = points.astype(dtype)
    return Contest(
        "K-Means, k = 12, 10 starts",
        f"scikit-learn, {np.dtype(dtype)}",
        target,
        lambda: ours(points, "kmeans", k=12).labels,
        [
            partial(KMeans(12, n_init=10, random_state=0, algorithm=name).fit_predict, theirs)
            for name in ("lloyd", "elkan")
        ],
        lambda our, their: inertia(points, our) <= 1.01 * inertia(points, their.astype(np.intp) + 1),
    )


def contests(points: np.ndarray) -> Iterator[Contest]:
    some = points[np.sort(np.random.default_rng(0).permutation(len(points))[:5000])]
    bandwidth = bandwidth_at(some, 0.2)
    yield Contest(
        f"Mean Shift, {len(some):,} genes",
        "scikit-learn",
        40,
        lambda: ours(some, "meanshift", bandwidth=bandwidth).labels,
        [lambda: MeanShift(bandwidth=bandwidth, n_jobs=-1).fit_predict(some)],
        lambda our, their: adjusted_rand_score(our, their) == 1,
    )
    peer = partial(estimate_bandwidth, points, quantile=0.2, n_jobs=-1)
    yield Contest("Bandwidth at quantile 0.2", "scikit-learn", 40, partial(bandwidth_at, points, 0.2), [peer], close)
    yield from (linkage_contest(points, linkage, "euclidean") for linkage in LINKAGES)
    if np.ptp(points, axis=1).all():
        yield from (linkage_contest(points, linkage, "pearson") for linkage in ON_CORRELATION)
    yield from (kmeans_contest(points, np.float64, 4), kmeans_contest(points, np.float32, 1.5))
    labels = ours(points, "kmeans", k=12).labels
    peers = [partial(silhouette_samples, points, labels, n_jobs=jobs) for jobs in (1, -1)]
    yield Contest("Silhouette", "scikit-learn", 8, partial(silhouettes, points, labels, "euclidean"), peers, close)


def tmm_contest(counts: np.ndarray) -> Contest:
    def edger() -> SelfTimed:
        factors = in_r(EDGER, counts)
        sizes = counts.sum(axis=0) * factors.answer
        return SelfTimed(sizes / np.exp(np.log(sizes).mean()), factors.seconds)

    work = f"TMM, {len(counts):,} × {counts.shape[1]}"
    return Contest(work, "edgeR", 8, lambda: tmm_size_factors(counts, counts.sum(axis=0)), [edger], close)


def main() -> int:
    unthrottle_blas()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--only", nargs="+", default=[""], help="only the rows whose work holds one of these texts")
    parser.add_argument("--parts", nargs="+", choices=["speed", "tmm", "memory"], default=["speed", "tmm", "memory"])
    arguments, agreed = parser.parse_args(), True
    load_kernels(Journal())
    for name in arguments.tables if "speed" in arguments.parts else []:
        points = TABLES[name]()
        print_heading(f"{name}: {len(points):,} × {points.shape[1]:,}")
        for contest in contests(points):
            if any(text.lower() in contest.work.lower() for text in arguments.only):
                agreed &= run_contest(contest)
    if "tmm" in arguments.parts:
        print_heading("Simulated counts")
        for size in ((60_000, 200), (20_000, 12)):
            agreed &= run_contest(tmm_contest(np.asfortranarray(simulated_counts(*size))))
    if "memory" in arguments.parts:
        print_peaks(arguments.only)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
