"""Greedy k-means++ (Arthur and Vassilvitskii 2007). Starts are random anyway, so single precision serves."""

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES, if_below, load, store, total
from analytics.engine.screen import Screen
from analytics.engine.tiles import four_rows, one_row, padded
from analytics.table import Indices, Matrix, Vector


def spread_out_starts(screen: Screen, k: int, random: np.random.Generator) -> Indices:
    """Each start is the best of a few points drawn with odds by their squared distance to the starts so far."""
    count, trials = len(screen.exact), 2 + int(np.log(k))
    starts = np.full(k, random.integers(count), dtype=np.intp)
    gaps = padded(np.full(count, np.inf), screen.panels, 0)
    scratch = np.empty(len(screen.panels)), np.empty(trials, dtype=np.intp), np.empty(trials + 3)
    _choose(screen, starts, random.random((k, trials)), gaps, *scratch)
    return starts


@kernel
def _choose(
    screen: Screen, starts: Indices, draws: Matrix, gaps: np.ndarray, running: Vector, tried: Indices, left: Vector
) -> None:
    for number in range(1, len(starts)):
        so_far = 0.0
        for panel in range(len(screen.panels)):
            old, new = load(gaps, panel * SINGLES), one_row(screen.rows, starts[number - 1], screen.panels, panel)
            new = if_below(new, old, new, old)
            store(gaps, panel * SINGLES, new)
            so_far = running[panel] = so_far + total(new)
        for trial in range(len(tried)):
            tried[trial] = min(_point_at(gaps, running, draws[number, trial] * so_far), len(screen.exact) - 1)
        left[:] = 0
        for panel in range(len(screen.panels)):
            old = load(gaps, panel * SINGLES)
            for first in range(0, len(tried), 4):
                a, b, c, d = four_rows(screen.rows, tried, first, screen.panels, panel, False)
                for trial in range(first, first + 4):
                    left[trial] += total(if_below(a, old, a, old))
                    a, b, c = b, c, d
        best = 0
        for trial in range(len(tried)):
            best = trial if left[trial] < left[best] else best
        starts[number] = tried[best]


@inlined
def _point_at(gaps: np.ndarray, running: Vector, target: float) -> int:
    """The point at which the running total of the gaps passes the target."""
    panel = 0
    while panel < len(running) - 1 and running[panel] <= target:
        panel += 1
    point, so_far = panel * SINGLES, running[panel - 1] if panel else 0.0
    while point < (panel + 1) * SINGLES - 1 and so_far + gaps[point] <= target:
        so_far += gaps[point]
        point += 1
    return point
