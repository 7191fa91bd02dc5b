import numpy as np

from analytics.cluster.bandwidth import LUMP, BandwidthScan, bandwidth_at, fault, lump_and_dust, scan_bandwidths
from analytics.cluster.clustering import Clustering
from analytics.cluster.modes import groups_by_modes
from analytics.cluster.numbering import numbered_by_size
from analytics.engine.space import distinct_rows, for_kernels
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.recipe.cluster import MeanShift
from analytics.table import Indices, Matrix

MOST_TRIES = 4
SEEDS_PER_TRY = 500


def cluster(points: Matrix, options: MeanShift, *, seed: int, journal: Journal) -> Clustering:
    """Mean Shift with a flat kernel, giving the partition that scikit-learn does."""
    points, scan = for_kernels(points), None
    with journal.part(0, 0.15):
        if options.bandwidth != "auto":
            bandwidth = options.bandwidth
        elif options.quantile is not None:
            bandwidth = bandwidth_at(points, options.quantile, journal.advance)
        else:
            scan = scan_bandwidths(points, seed, journal)
            bandwidth = float(scan.bandwidths[scan.best]) if scan else 0
    if bandwidth == 0:
        raise InputError("So many objects are identical that the bandwidth comes to 0. Give one (cluster.bandwidth).")
    if scan and scan.objects < len(points):
        with journal.part(0.15, 0.25):
            bandwidth = _tried_on_all(points, scan, options, seed, journal)
    with journal.part(0.25, 1):
        groups = _groups(points, bandwidth, options, journal)
    if scan and fault(*lump_and_dust(groups)) > 0:
        journal.note("Every bandwidth tried gave one large cluster or many tiny ones; the most even result is shown.")
    return Clustering(numbered_by_size(groups), facts={"bandwidth": bandwidth}, bandwidths=scan)


def _tried_on_all(points: Matrix, scan: BandwidthScan, options: MeanShift, seed: int, journal: Journal) -> float:
    """All objects are smoother than a sample, and can merge into a lump where it did not. Then the next is tried.

    A try lets only a few seeds climb among all the objects, and is judged by where those end.
    """
    some = np.random.default_rng(seed).permutation(len(points))[:SEEDS_PER_TRY]
    faults: dict[int, float] = {}
    at = scan.best
    while at in range(len(scan.bandwidths)) and at not in faults and len(faults) < MOST_TRIES:
        with journal.part(len(faults) / MOST_TRIES, (len(faults) + 1) / MOST_TRIES):
            groups = groups_by_modes(
                points, float(scan.bandwidths[at]), points[some], options.cluster_all, journal.advance
            )
        assert groups is not None
        largest, dust = lump_and_dust(groups, some)
        faults[at] = float(fault(largest, dust))
        if faults[at] == 0:
            break
        at += 1 if largest > LUMP else -1
    return float(scan.bandwidths[min(faults, key=faults.__getitem__)])


def _groups(points: Matrix, bandwidth: float, options: MeanShift, journal: Journal) -> Indices:
    seeds = _binned_seeds(points, bandwidth) if options.bin_seeding else None
    groups = groups_by_modes(points, bandwidth, seeds, options.cluster_all, journal.advance)
    if groups is None:
        journal.note("No binned seed had an object within the bandwidth, so every object was used as a seed.")
        groups = groups_by_modes(points, bandwidth, None, options.cluster_all, journal.advance)
    assert groups is not None
    return groups


def _binned_seeds(points: Matrix, bandwidth: float) -> Matrix | None:
    """The occupied nodes of a grid, or None where that saves nothing. scikit-learn holds them in single precision."""
    with np.errstate(over="ignore", invalid="ignore"):
        nodes = np.round(points / bandwidth)
        seeds = nodes[distinct_rows(nodes).first].astype(np.float32) * np.float32(bandwidth)
    return seeds.astype(float) if len(seeds) < len(points) and np.isfinite(seeds).all() else None
