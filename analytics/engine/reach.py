"""How far each point must reach to hold a given number of points."""

from collections.abc import Callable

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, below, bit_count, load, lowest_bit
from analytics.engine.space import distinct_rows
from analytics.engine.tiles import SQUARED, Panels, aligned, fill_distances, packed, rows_per_piece
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, spans

ROWS_AT_ONCE = 8
FEW = 24


def reaches(points: Matrix, rank: int, advance: Callable[[float], None] | None = None) -> Vector:
    """Each point's distance to its `rank`-th nearest, itself included. Memory is a few rows of distances per thread."""
    distinct, panels = distinct_rows(points), packed(points)
    squares = np.empty(len(distinct.first))

    def measure(piece: slice) -> None:
        rows = aligned((ROWS_AT_ONCE, len(panels) * DOUBLES))
        _squared_reaches(points, distinct.first[piece], panels, rank, rows, squares[piece])

    for_each(measure, spans(len(squares), rows_per_piece(panels)), advance)
    return np.sqrt(squares)[distinct.of_row]


@kernel
def _squared_reaches(points: Matrix, which: Indices, panels: Panels, rank: int, rows: Matrix, out: Vector) -> None:
    guess = 1.0
    for start in range(0, len(which), len(rows)):
        block = which[start : start + len(rows)]
        fill_distances(rows, points, block, panels, SQUARED)
        for row in range(len(block)):
            out[start + row] = _ranked(rows[row], len(points), rank, guess)
            guess = out[start + row] or guess


@inlined
def _ranked(values: Vector, count: int, rank: int, guess: float) -> float:
    """The `rank`-th smallest of `count` values, by narrowing a bracket with counting passes. `values` is spoiled.

    Counting needs no branches, unlike quickselect. What falls outside the bracket is dropped as soon as that pays.
    """
    low, high, under_low, under_high = 0.0, np.inf, 0, count
    size, dropped, turn = len(values), 0, 0
    while under_high - under_low > 1:
        under = dropped
        for start in range(0, size, DOUBLES):
            under += bit_count(below(load(values, start), guess))
        stalled = under in (under_low, under_high)
        if under < rank:
            low, under_low = guess, under
        else:
            high, under_high = guess, under
        if (stalled and turn > 1) or (under_high - under_low) * FEW < size:
            size, dropped = _keep_between(values, size, low, high), under_low
            smallest, largest = _extremes(values[: under_high - under_low])
            if smallest == largest:
                return smallest
            low, high = smallest, np.nextafter(largest, np.inf)
        turn += 1
        guess = _next_guess(low, high, (rank - 0.5 - under_low) / (under_high - under_low), turn)
    _keep_between(values, size, low, high)
    return values[0]


@inlined
def _next_guess(low: float, high: float, share: float, turn: int) -> float:
    if high == np.inf:
        return low * (1 + 0.15 * 4.0**turn)
    if low == 0 and turn < 3:
        return high / (1 + 0.15 * 4.0**turn)
    # Kept off the bracket's ends, where interpolation creeps.
    return max(low + (high - low) * min(max(share, 0.03), 0.97), np.nextafter(low, np.inf))


@inlined
def _keep_between(values: Vector, size: int, low: float, high: float) -> int:
    """Move the values in [low, high) to the front, and pad them to whole lanes."""
    kept = 0
    for start in range(0, size, DOUBLES):
        lanes = load(values, start)
        inside = below(lanes, high) & ~below(lanes, low)
        while inside:
            values[kept] = values[start + lowest_bit(inside)]
            inside &= inside - 1
            kept += 1
    padded = (kept + DOUBLES - 1) // DOUBLES * DOUBLES
    values[kept:padded] = np.inf
    return padded


@inlined
def _extremes(values: Vector) -> tuple[float, float]:
    smallest, largest = np.inf, 0.0
    for value in values:
        smallest, largest = min(smallest, value), max(largest, value)
    return smallest, largest
