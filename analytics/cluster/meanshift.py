import warnings

import numpy as np
import sklearn.cluster
from sklearn.neighbors import NearestNeighbors

from analytics.cluster.clustering import Clustering, numbered_by_size
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.recipe.cluster import MeanShift
from analytics.table import Indices, Matrix

SCANNED_QUANTILES = (0.3, 0.2, 0.1, 0.05, 0.03, 0.02, 0.01, 0.005)
MOST_SCANNED = 600
LUMP, DUST, SMALL_CLUSTER = 0.8, 0.1, 5


def cluster(points: Matrix, options: MeanShift, *, seed: int, journal: Journal) -> Clustering:
    """Mean Shift with a flat kernel."""
    if options.bandwidth != "auto":
        bandwidth = options.bandwidth
    elif options.quantile is not None:
        bandwidth = bandwidth_at(points, options.quantile)
    else:
        bandwidth = _scanned_bandwidth(points, seed, journal)
    if bandwidth == 0:
        raise InputError("So many objects are identical that the bandwidth comes to 0. Give one (cluster.bandwidth).")
    try:
        groups = _groups(points, bandwidth, options.cluster_all, options.bin_seeding)
    except ValueError:
        journal.note("No binned seed had an object within the bandwidth, so every object was used as a seed.")
        groups = _groups(points, bandwidth, options.cluster_all, False)
    return Clustering(numbered_by_size(groups), facts={"bandwidth": bandwidth})


def bandwidth_at(points: Matrix, quantile: float) -> float:
    rank = min(len(points), max(3, int(quantile * len(points))))
    search = NearestNeighbors(n_neighbors=rank).fit(points)
    reaches = [search.kneighbors(points[start : start + 500])[0][:, -1] for start in range(0, len(points), 500)]
    return float(np.concatenate(reaches).mean())


def _groups(points: Matrix, bandwidth: float, cluster_all: bool, bin_seeding: bool) -> Indices:
    model = sklearn.cluster.MeanShift(bandwidth=bandwidth, cluster_all=cluster_all, bin_seeding=bin_seeding)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return model.fit_predict(points)


def _scanned_bandwidth(points: Matrix, seed: int, journal: Journal) -> float:
    if len(points) > MOST_SCANNED:
        journal.note(f"The bandwidth was chosen on {MOST_SCANNED} random objects; all were then clustered with it.")
        points = np.random.default_rng(seed).choice(points, MOST_SCANNED, replace=False)
    faults: dict[float, float] = {}
    for bandwidth in filter(None, (bandwidth_at(points, quantile) for quantile in SCANNED_QUANTILES)):
        shares = np.bincount(_groups(points, bandwidth, True, False)) / len(points)
        dust = shares[shares * len(points) < min(SMALL_CLUSTER, len(points) / 3)].sum()
        faults[bandwidth] = max(shares.max() - LUMP, 0) + max(dust - DUST, 0)
        if faults[bandwidth] == 0:
            return bandwidth
    journal.note("Every bandwidth gave one large cluster or many tiny ones; the most even result is shown.")
    return min(faults, key=faults.__getitem__, default=0.0)
