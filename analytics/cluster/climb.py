"""Mean Shift's climb: every seed moves to the mean of the points within the bandwidth, until it stays.

A seed remembers which points its window holds, so a step adds and subtracts only those that crossed the edge. Seeds
whose windows hold the same points, now or at any earlier step, go the same way from there: only one of them goes on.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, SINGLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.screen import Screen, four_screened, visitors_of
from analytics.engine.tiles import aligned, one_pair, pieces_of
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, spans

MOST_STEPS = 300
SETTLED = 1e-3
BYTES_FOR_WINDOWS = 64_000_000
# A stretch of the points stays in the cache while a block of seeds passes by.
BYTES_PER_STRETCH, MOST_PER_STRETCH, SEEDS_PER_BLOCK = 100_000, 1024, 128


class Crowd(NamedTuple):
    """Each point times its weight, then the weight itself, padded to whole lanes; and a random mark for each."""

    weighted: Matrix
    marks: Indices


class Windows(NamedTuple):
    """For each seed: one bit per point, the sum of their weighted rows, and their marks combined."""

    bits: Indices
    sums: Matrix
    marks: Indices


class Crossings(NamedTuple):
    """For each of four seeds: the points of a stretch that crossed its edge, and 1 if inwards or −1."""

    points: Indices
    signs: Matrix
    counts: Indices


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
        pieces = [moving[piece] for piece in pieces_of(len(moving), screen.panels)]
        for_each(partial(_look_around, screen, crowd, seeds, windows, bandwidth**2), pieces)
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


def _look_around(screen: Screen, crowd: Crowd, seeds: Screen, windows: Windows, square: float, which: Indices) -> None:
    fitting = BYTES_PER_STRETCH // (screen.rows[0].nbytes + crowd.weighted[0].nbytes)
    shape = 4, max(min(fitting, MOST_PER_STRETCH) // SINGLES, 1) * SINGLES
    crossings = Crossings(np.empty(shape, dtype=np.intp), np.empty(shape), np.zeros(4, dtype=np.intp))
    _look(screen, crowd, seeds, windows, square, which, crossings)


@kernel
def _look(
    screen: Screen, crowd: Crowd, seeds: Screen, windows: Windows, square: float, which: Indices, crossings: Crossings
) -> None:
    """Bring these seeds' windows to where the seeds now are."""
    panels_per_stretch = crossings.points.shape[1] // SINGLES
    for start in range(0, len(which), SEEDS_PER_BLOCK):
        block = which[start : start + SEEDS_PER_BLOCK]
        for stretch in range(0, len(screen.panels), panels_per_stretch):
            for first in range(0, len(block), 4):
                four = block[first : first + 4]
                for panel in range(stretch, min(stretch + panels_per_stretch, len(screen.panels))):
                    a, b, c, d = four_screened(seeds, block, first, screen, panel)
                    for row, seed in enumerate(four):
                        inside = _inside(screen, seeds, seed, panel, a, square)
                        _note_crossings(crossings, row, panel, inside, inside ^ windows.bits[panel, seed])
                        windows.bits[panel, seed], a, b, c = inside, b, c, d
                for row, seed in enumerate(four):
                    if crossings.counts[row]:
                        _exchange(
                            crowd, windows, seed, crossings.points[row, : crossings.counts[row]], crossings.signs[row]
                        )
                        crossings.counts[row] = 0


@inlined
def _inside(screen: Screen, seeds: Screen, seed: int, panel: int, screened: Any, square: float) -> int:
    """One bit for each point of the panel that lies within the bandwidth."""
    edge, slack = square * screen.unit, seeds.slack[np.uintp(seed)]
    inside = below(screened, edge / screen.margin - slack)
    near_edge = below(screened, edge * screen.margin + slack) & ~inside
    while near_edge:
        lane = lowest_bit(near_edge)
        near_edge &= near_edge - 1
        if one_pair(seeds.exact, seed, screen.exact, panel * SINGLES + lane, False) <= square:
            inside |= 1 << lane
    return inside


@inlined
def _note_crossings(crossings: Crossings, row: int, panel: int, inside: int, crossed: int) -> None:
    count, points, signs = crossings.counts[row], crossings.points[row], crossings.signs[row]
    while crossed:
        lane = lowest_bit(crossed)
        crossed &= crossed - 1
        points[np.uintp(count)], signs[np.uintp(count)] = panel * SINGLES + lane, 2 * (inside >> lane & 1) - 1
        count += 1
    crossings.counts[row] = count


@inlined
def _exchange(crowd: Crowd, windows: Windows, seed: int, points: Indices, signs: Vector) -> None:
    rows, sums, marks = crowd.weighted, windows.sums[seed], 0
    # Four sums at a time, since each addition must wait for the one before it.
    whole = len(sums) - len(sums) % (4 * DOUBLES)
    for at in range(0, whole, 4 * DOUBLES):
        a, b = load(sums, at), load(sums, at + DOUBLES)
        c, d = load(sums, at + 2 * DOUBLES), load(sums, at + 3 * DOUBLES)
        for place in range(len(points)):
            row, sign = points[place] * len(sums) + at, signs[place]
            a = multiply_add(load(rows, row), sign, a)
            b = multiply_add(load(rows, row + DOUBLES), sign, b)
            c = multiply_add(load(rows, row + 2 * DOUBLES), sign, c)
            d = multiply_add(load(rows, row + 3 * DOUBLES), sign, d)
        for lane in range(at, at + 4 * DOUBLES, DOUBLES):
            store(sums, lane, a)
            a, b, c = b, c, d
    for at in range(whole, len(sums), DOUBLES):
        a = load(sums, at)
        for place in range(len(points)):
            a = multiply_add(load(rows, points[place] * len(sums) + at), signs[place], a)
        store(sums, at, a)
    for point in points:
        marks ^= crowd.marks[np.uintp(point)]
    windows.marks[seed] ^= marks
