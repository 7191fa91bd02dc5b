import numpy as np

from analytics.cluster.bandwidth import bandwidth_at, scanned_bandwidth
from analytics.cluster.clustering import Clustering, numbered_by_size
from analytics.cluster.modes import groups_by_modes
from analytics.engine.space import distinct_rows, for_kernels
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.recipe.cluster import MeanShift
from analytics.table import Matrix


def cluster(points: Matrix, options: MeanShift, *, seed: int, journal: Journal) -> Clustering:
    """Mean Shift with a flat kernel, giving the partition that scikit-learn does."""
    points = for_kernels(points)
    with journal.part(0, 0.15):
        bandwidth = _bandwidth(points, options, seed, journal)
    with journal.part(0.15, 1):
        seeds = _binned_seeds(points, bandwidth) if options.bin_seeding else None
        groups = groups_by_modes(points, bandwidth, seeds, options.cluster_all, journal.advance)
        if groups is None:
            journal.note("No binned seed had an object within the bandwidth, so every object was used as a seed.")
            groups = groups_by_modes(points, bandwidth, None, options.cluster_all, journal.advance)
    assert groups is not None
    return Clustering(numbered_by_size(groups), facts={"bandwidth": bandwidth})


def _bandwidth(points: Matrix, options: MeanShift, seed: int, journal: Journal) -> float:
    if options.bandwidth != "auto":
        return options.bandwidth
    if options.quantile is None:
        bandwidth = scanned_bandwidth(points, seed, journal)
    else:
        bandwidth = bandwidth_at(points, options.quantile, journal.advance)
    if bandwidth == 0:
        raise InputError("So many objects are identical that the bandwidth comes to 0. Give one (cluster.bandwidth).")
    return bandwidth


def _binned_seeds(points: Matrix, bandwidth: float) -> Matrix | None:
    """The occupied nodes of a grid, or None where that saves nothing. scikit-learn holds them in single precision."""
    with np.errstate(over="ignore", invalid="ignore"):
        nodes = np.round(points / bandwidth)
        seeds = nodes[distinct_rows(nodes).first].astype(np.float32) * np.float32(bandwidth)
    return seeds.astype(float) if len(seeds) < len(points) and np.isfinite(seeds).all() else None
