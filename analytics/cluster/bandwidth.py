"""Mean Shift's bandwidth: at a quantile, or by a scan."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analytics.cluster.modes import groups_by_modes
from analytics.engine.pairs import padded_distances
from analytics.engine.reach import reaches
from analytics.explain.agreement import adjusted_rand_index, cross_table
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

SCANNED_QUANTILES = np.geomspace(0.4, 0.002, 16).tolist()
MOST_SCANNED = 2000
LUMP, DUST, SMALL_CLUSTER = 0.8, 0.1, 5


@dataclass(frozen=True)
class BandwidthScan:
    """What falling bandwidths make of `objects` objects. `largest` and `dust` are shares of those."""

    objects: int
    bandwidths: Vector
    clusters: Indices
    largest: Vector
    dust: Vector
    steadiness: Vector

    @property
    def faults(self) -> Vector:
        return fault(self.largest, self.dust)

    @property
    def best(self) -> int:
        """Of the bandwidths that give neither one lump nor dust, the one whose neighbours change the least."""
        return int(np.lexsort((-self.steadiness, self.faults))[0])


def bandwidth_at(points: Matrix, quantile: float, advance: Callable[[float], None] | None = None) -> float:
    """The mean distance to the neighbour at this share of all points."""
    return float(reaches(points, _rank_at(quantile, len(points)), advance).mean())


def scan_bandwidths(points: Matrix, seed: int, journal: Journal) -> BandwidthScan | None:
    """None where so many objects are identical that every bandwidth is 0."""
    if len(points) > MOST_SCANNED:
        journal.note(f"The bandwidth was chosen on {MOST_SCANNED:,} random objects; all were then clustered with it.")
        points = np.random.default_rng(seed).choice(points, MOST_SCANNED, replace=False)
    # One sort gives the bandwidths at all quantiles.
    by_rank = np.sort(padded_distances(points, "euclidean")[:, : len(points)]).mean(axis=0)
    bandwidths = np.unique(by_rank[[_rank_at(quantile, len(points)) - 1 for quantile in SCANNED_QUANTILES]])[::-1]
    partitions: list[Indices] = []
    for bandwidth in (bandwidths := bandwidths[bandwidths > 0]).tolist():
        groups = groups_by_modes(points, bandwidth, None, True, lambda _: None)
        assert groups is not None
        partitions.append(groups)
        journal.advance(len(partitions) / len(bandwidths))
    if not partitions:
        return None
    largest, dust = np.array([lump_and_dust(groups) for groups in partitions]).T
    clusters = np.array([len(np.unique(groups)) for groups in partitions])
    steadiness = np.array([_steadiness(partitions, at) for at in range(len(partitions))])
    return BandwidthScan(len(points), bandwidths, clusters, largest, dust, steadiness)


def lump_and_dust(groups: Indices, judged: Indices | None = None) -> tuple[float, float]:
    """The shares of all objects, or of the `judged`, in the largest cluster and in tiny ones.

    A cluster that holds a third of very few objects is not tiny.
    """
    sizes, some = np.bincount(groups[groups >= 0], minlength=1), groups if judged is None else groups[judged]
    held = np.bincount(some[some >= 0], minlength=len(sizes))
    return held.max() / len(some), held[sizes < min(SMALL_CLUSTER, len(groups) / 3)].sum() / len(some)


def fault(largest: Vector | float, dust: Vector | float) -> Vector:
    """By how much a partition is a lump, or dust."""
    return np.maximum(largest - LUMP, 0) + np.maximum(dust - DUST, 0)


def _rank_at(quantile: float, count: int) -> int:
    """The third at least, which keeps the bandwidth above 0."""
    return min(count, max(3, int(quantile * count)))


def _steadiness(partitions: list[Indices], at: int) -> float:
    neighbours = partitions[max(at - 1, 0) : at] + partitions[at + 1 : at + 2]
    return sum(adjusted_rand_index(cross_table(partitions[at], other)) for other in neighbours) / max(
        len(neighbours), 1
    )
