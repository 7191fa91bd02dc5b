"""From the places where Mean Shift's seeds come to rest to a partition."""

from collections.abc import Callable

import numpy as np

from analytics.cluster.climb import climb
from analytics.engine.assignment import nearest_centres
from analytics.engine.screen import screen_of
from analytics.engine.space import distinct_rows
from analytics.engine.tiles import SQUARED, aligned, fill_distances, packed
from analytics.table import Indices, Matrix, Vector
from analytics.threads import spans


def groups_by_modes(
    points: Matrix, bandwidth: float, seeds: Matrix | None, cluster_all: bool, advance: Callable[[float], None]
) -> Indices | None:
    """Each point's nearest mode, or −1 if it is to stay unassigned. None if no seed had any point within reach."""
    distinct = distinct_rows(points)
    screen = screen_of(points[distinct.first])
    # Beyond the data's extent every bandwidth does the same, and its square would overflow.
    bandwidth = min(bandwidth, 1e150)
    modes, crowds = climb(screen, distinct.weights, screen.exact if seeds is None else seeds, bandwidth, advance)
    if not len(modes):
        return None
    centres = _strongest_apart(modes, crowds, bandwidth)
    groups = nearest_centres(screen, centres)
    if not cluster_all:
        groups[np.linalg.norm(screen.exact - centres[groups], axis=1) > bandwidth] = -1
    return groups[distinct.of_row]


def _strongest_apart(modes: Matrix, crowds: Vector, bandwidth: float) -> Matrix:
    """From the most crowded mode down, keep each that is not within the bandwidth of one already kept."""
    modes = modes[np.lexsort([*modes.T[::-1], crowds])[::-1]]
    panels, kept = packed(modes), np.ones(len(modes), dtype=bool)
    squares = aligned((64, len(panels) * panels.shape[2]))
    for block in spans(len(modes), len(squares)):
        candidates = block.start + np.flatnonzero(kept[block])
        fill_distances(squares, modes, candidates, panels, SQUARED)
        for mode, row in zip(candidates.tolist(), squares, strict=False):
            if kept[mode]:
                kept[mode + 1 :] &= row[mode + 1 : len(modes)] > bandwidth**2
    return modes[kept]
