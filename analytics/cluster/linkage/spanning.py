"""Single linkage is the minimum spanning tree, grown here by Borůvka's rounds over lists of nearest neighbours."""

import numpy as np

from analytics.cluster.tree import root_of
from analytics.engine.compiled import kernel
from analytics.engine.nearest import Nearest, costs_of, find_nearest, no_nearest
from analytics.engine.screen import screen_of
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

LISTED = 8


def merges_by_spanning(points: Matrix, journal: Journal, *, manhattan: bool) -> Matrix:
    """Heights are sums: of squares, or of magnitudes for Manhattan."""
    count, screen = len(points), screen_of(points, manhattan=manhattan)
    costs, found = costs_of(screen), no_nearest(count, LISTED)
    with journal.part(0, 0.7):
        find_nearest(screen, costs, np.arange(count), found, advance=journal.advance)
    merges, made, parts = np.empty((count - 1, 3)), 0, costs.group
    while made < count - 1:
        cheapest, source, target = _ways_out(parts, found)
        # The largest part needs no way out of its own, since the others all join something.
        largest = np.bincount(parts).argmax()
        doubtful = np.flatnonzero((found.costs[:, -1] < cheapest[parts]) & (parts != largest))
        if len(doubtful):
            find_nearest(screen, costs, doubtful, found)
            cheapest, source, target = _ways_out(parts, found)
        source[largest] = -1
        made = _join(parts, cheapest, source, target, merges, made)
        journal.advance(1 - 0.3 * np.log(count - made) / np.log(count))
    return merges[np.argsort(merges[:, 2], kind="stable")]


def _ways_out(parts: Indices, found: Nearest) -> tuple[Vector, Indices, Indices]:
    """For each part, the cheapest listed pair that leaves it."""
    ways = np.full(len(parts), np.inf), np.full(len(parts), -1), np.full(len(parts), -1)
    _fill_ways_out(parts, found, *ways)
    return ways


@kernel
def _fill_ways_out(parts: Indices, found: Nearest, cheapest: Vector, source: Indices, target: Indices) -> None:
    for point in range(len(parts)):
        part = parts[point]
        for place in range(LISTED):
            other = found.names[point, place]
            if found.costs[point, place] < cheapest[part] and parts[other] != part:
                cheapest[part], source[part], target[part] = found.costs[point, place], point, other


@kernel
def _join(parts: Indices, cheapest: Vector, source: Indices, target: Indices, merges: Matrix, made: int) -> int:
    for part in range(len(parts)):
        if source[part] < 0:
            continue
        left, right = root_of(parts, source[part]), root_of(parts, target[part])
        # Ways out can close a ring only where they all cost the same, so any one of them may be dropped.
        if left != right:
            parts[left] = right
            merges[made, 0], merges[made, 1], merges[made, 2] = source[part], target[part], cheapest[part]
            made += 1
    for point in range(len(parts)):
        parts[point] = root_of(parts, point)
    return made
