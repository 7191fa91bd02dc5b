"""Mean Shift's bandwidth: at a quantile, or by a scan."""

from collections.abc import Callable

import numpy as np

from analytics.cluster.modes import groups_by_modes
from analytics.engine.reach import reaches
from analytics.explain.agreement import adjusted_rand_index, cross_table
from analytics.journal import Journal
from analytics.table import Indices, Matrix

SCANNED_QUANTILES = np.geomspace(0.4, 0.002, 16).tolist()
MOST_SCANNED = 2000
LUMP, DUST, SMALL_CLUSTER = 0.8, 0.1, 5


def bandwidth_at(points: Matrix, quantile: float, advance: Callable[[float], None] | None = None) -> float:
    """The mean distance to the neighbour at this share of all points; the third at least, which keeps it above 0."""
    return float(reaches(points, min(len(points), max(3, int(quantile * len(points)))), advance).mean())


def scanned_bandwidth(points: Matrix, seed: int, journal: Journal) -> float:
    """Of the bandwidths that give neither one lump nor dust, the one whose partition its neighbours change least."""
    if len(points) > MOST_SCANNED:
        journal.note(f"The bandwidth was chosen on {MOST_SCANNED:,} random objects; all were then clustered with it.")
        points = np.random.default_rng(seed).choice(points, MOST_SCANNED, replace=False)
    partitions: dict[float, Indices] = {}
    for done, quantile in enumerate(SCANNED_QUANTILES, 1):
        bandwidth = bandwidth_at(points, quantile)
        if bandwidth > 0 and bandwidth not in partitions:
            groups = groups_by_modes(points, bandwidth, None, True, lambda _: None)
            assert groups is not None
            partitions[bandwidth] = groups
        journal.advance(done / len(SCANNED_QUANTILES))
    if not partitions:
        return 0.0
    scanned = list(partitions.values())
    faults = [_fault(groups) for groups in scanned]
    if min(faults) > 0:
        journal.note("Every bandwidth gave one large cluster or many tiny ones; the most even result is shown.")
    best = min(range(len(scanned)), key=lambda at: (faults[at], -_stability(scanned, at)))
    return list(partitions)[best]


def _fault(groups: Indices) -> float:
    """By how much a partition is a lump, or dust. A cluster that holds a third of very few objects is not dust."""
    sizes = np.bincount(groups)
    dust = sizes[sizes < min(SMALL_CLUSTER, len(groups) / 3)].sum()
    return max(sizes.max() / len(groups) - LUMP, 0) + max(dust / len(groups) - DUST, 0)


def _stability(partitions: list[Indices], at: int) -> float:
    neighbours = partitions[max(at - 1, 0) : at] + partitions[at + 1 : at + 2]
    return sum(adjusted_rand_index(cross_table(partitions[at], other)) for other in neighbours) / max(
        len(neighbours), 1
    )
