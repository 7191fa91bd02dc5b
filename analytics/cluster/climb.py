"""Mean Shift's climb: every seed moves to the mean of the points within the bandwidth, until it stays.

A seed remembers which points its window holds, so a step adds and subtracts only those that crossed the edge. Seeds
whose windows hold the same points, now or at any earlier step, go the same way from there: only one of them goes on.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, SINGLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.screen import Screen, visitors_of
from analytics.engine.tiles import aligned, four_rows, one_pair, rows_per_piece
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, spans

MOST_STEPS = 300
SETTLED = 1e-3
BYTES_FOR_WINDOWS = 64_000_000


class Crowd(NamedTuple):
    """Each point times its weight, then the weight itself, padded to whole lanes; and a random mark for each."""

    weighted: Matrix
    marks: Indices


class Windows(NamedTuple):
    """For each seed: one bit per point, the sum of their weighted rows, and their marks combined."""

    bits: Indices
    sums: Matrix
    marks: Indices


def climb(
    screen: Screen, weights: Vector, seeds: Matrix, bandwidth: float, advance: Callable[[float], None]
) -> tuple[Matrix, Vector]:
    """The distinct places where the seeds come to rest, and the weight within the bandwidth of each."""
    count, coordinates = screen.exact.shape
    weighted = aligned((count, (coordinates // DOUBLES + 1) * DOUBLES))
    weighted[:, :coordinates], weighted[:, coordinates:] = screen.exact * weights[:, None], weights[:, None]
    crowd = Crowd(weighted, np.asarray(np.random.default_rng(0).integers(1 << 63, size=count)))
    followed: set[int] = set()
    modes: dict[int, Vector] = {}
    for batch in spans(len(seeds), max(256, BYTES_FOR_WINDOWS // (8 * len(screen.panels)))):
        for share in _climb_together(screen, crowd, seeds[batch].copy(), bandwidth, followed, modes):
            advance((batch.start + share * (batch.stop - batch.start)) / len(seeds))
    sums = np.array(list(modes.values())).reshape(-1, coordinates + 1)
    return sums[:, :-1] / sums[:, -1:], sums[:, -1]


def _climb_together(
    screen: Screen, crowd: Crowd, places: Matrix, bandwidth: float, followed: set[int], modes: dict[int, Vector]
) -> Iterator[float]:
    """Yields the share of the seeds that are done after each step."""
    count, coordinates = places.shape
    sums = aligned((count, crowd.weighted.shape[1]))
    sums[:] = 0
    windows = Windows(np.zeros((len(screen.panels), count), dtype=np.intp), sums, np.zeros(count, dtype=np.intp))
    moving = np.arange(count)
    for step in range(MOST_STEPS + 1):
        seeds = visitors_of(screen, places)
        pieces = [moving[piece] for piece in spans(len(moving), rows_per_piece(screen.panels) // 2)]
        for_each(partial(_look, screen, crowd, seeds, windows, bandwidth**2), pieces)
        held = sums[moving, : coordinates + 1]
        means = held[:, :-1] / np.maximum(held[:, -1:], 1)
        settled = (np.linalg.norm(means - places[moving], axis=1) <= SETTLED * bandwidth) | (step == MOST_STEPS)
        going_on = []
        for position, mark in enumerate(windows.marks[moving].tolist()):
            if mark and settled[position]:
                modes.setdefault(mark, held[position].copy())
            elif mark and mark not in followed:
                followed.add(mark)
                going_on.append(position)
        yield 1 - len(going_on) / count
        if not going_on:
            return
        moving = moving[going_on]
        places[moving] = means[going_on]


@kernel
def _look(screen: Screen, crowd: Crowd, seeds: Screen, windows: Windows, square: float, which: Indices) -> None:
    """Bring these seeds' windows to where the seeds now are."""
    edge = square * screen.unit
    for start in range(0, len(which), 32):
        block = which[start : start + 32]
        for panel in range(len(screen.panels)):
            for first in range(0, len(block), 4):
                a, b, c, d = four_rows(seeds.rows, block, first, screen.panels, panel, False)
                for seed in block[first : first + 4]:
                    inside = below(a, edge / screen.margin - seeds.slack[seed])
                    near_edge = below(a, edge * screen.margin + seeds.slack[seed]) & ~inside
                    while near_edge:
                        lane = lowest_bit(near_edge)
                        near_edge &= near_edge - 1
                        if one_pair(seeds.exact, seed, screen.exact, panel * SINGLES + lane, False) <= square:
                            inside |= 1 << lane
                    if inside != windows.bits[panel, seed]:
                        _exchange(crowd, windows, seed, panel, inside)
                    a, b, c = b, c, d


@inlined
def _exchange(crowd: Crowd, windows: Windows, seed: int, panel: int, inside: int) -> None:
    crossed, width = inside ^ windows.bits[panel, seed], crowd.weighted.shape[1]
    windows.bits[panel, seed] = inside
    for column in range(0, width, DOUBLES):
        sums, lanes, marks = load(windows.sums, seed * width + column), crossed, 0
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            point = panel * SINGLES + lane
            sums = multiply_add(load(crowd.weighted, point * width + column), 2 * (inside >> lane & 1) - 1, sums)
            marks ^= crowd.marks[np.uintp(point)]
        store(windows.sums, seed * width + column, sums)
    windows.marks[seed] ^= marks
