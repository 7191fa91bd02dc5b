"""How far each point must reach to hold a given number of points."""

from collections.abc import Callable

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, SINGLES, below, bit_count, load, lowest_bit, store
from analytics.engine.screen import Screen, four_screened, screen_of
from analytics.engine.space import distinct_rows, for_kernels
from analytics.engine.tiles import aligned, one_pair, pieces_of
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each

ROWS_AT_ONCE = 16
FEW = 24
MOST_TURNS = 40


def reaches(points: Matrix, rank: int, advance: Callable[[float], None] | None = None) -> Vector:
    """Each point's distance to its `rank`-th nearest, itself included. Memory is a few rows of distances per thread."""
    distinct, screen = distinct_rows(points), screen_of(for_kernels(points))
    squares, width = np.empty(len(distinct.first)), len(screen.panels) * SINGLES

    def measure(piece: slice) -> None:
        rows = aligned((ROWS_AT_ONCE, width), np.float32)
        _squared_reaches(screen, distinct.first[piece], rank, rows, aligned((width,)), squares[piece])

    for_each(measure, pieces_of(len(squares), screen.panels), advance)
    return np.sqrt(squares)[distinct.of_row]


@kernel
def _squared_reaches(screen: Screen, which: Indices, rank: int, rows: np.ndarray, exact: Vector, out: Vector) -> None:
    """The screen finds the few points that lie about that far, and only those are measured exactly."""
    guess, width = 1.0, rows.shape[1]
    for start in range(0, len(which), len(rows)):
        block = which[start : start + len(rows)]
        for panel in range(len(screen.panels)):
            for first in range(0, len(block), 4):
                a, b, c, d = four_screened(screen, block, first, screen, panel)
                for row in range(first, first + 4):
                    store(rows, row * width + panel * SINGLES, a)
                    a, b, c = b, c, d
        for row in range(len(block)):
            low, high = _bracket(rows[row], len(screen.exact), rank, guess * screen.unit)
            nearer, doubtful = _measure_between(screen, block[row], rows[row], low, high, exact)
            out[start + row] = _ranked(
                exact[: doubtful + -doubtful % DOUBLES], doubtful, rank - nearer, exact[0] or guess
            )
            guess = out[start + row] or guess


@inlined
def _bracket(screened: np.ndarray, count: int, rank: int, guess: float) -> tuple[float, float]:
    """Bounds on the `rank`-th smallest, with few others between them unless they tie."""
    low, high, under_low, under_high, stalls = 0.0, np.inf, 0, count, 0
    for turn in range(1, MOST_TURNS):
        under = 0
        for start in range(0, len(screened), SINGLES):
            under += bit_count(below(load(screened, start), guess))
        stalls += under in (under_low, under_high) and high < np.inf
        if under < rank:
            low, under_low = guess, under
        else:
            high, under_high = guess, under
        if under_high - under_low <= FEW + count // 256 or stalls > 8:
            break
        guess = _next_guess(low, high, (rank - 0.5 - under_low) / (under_high - under_low), turn)
    return low, high


@inlined
def _measure_between(
    screen: Screen, point: int, screened: np.ndarray, low: float, high: float, exact: Vector
) -> tuple[int, int]:
    """Count the points that are surely nearer than the bracket, and put those that may be in it into `exact`."""
    slack, margin, nearer, doubtful = screen.slack[point], screen.margin**2, 0, 0
    low, high = (low - slack) / margin - slack, (high + slack) * margin + slack
    for start in range(0, len(screened), SINGLES):
        under = below(load(screened, start), low)
        nearer, inside = nearer + bit_count(under), below(load(screened, start), high) & ~under
        while inside:
            exact[doubtful] = one_pair(screen.exact, point, screen.exact, start + lowest_bit(inside), False)
            inside, doubtful = inside & (inside - 1), doubtful + 1
    exact[doubtful : doubtful + -doubtful % DOUBLES] = np.inf
    return nearer, doubtful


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
    between = low + (high - low) * min(max(share, 0.03), 0.97)
    return max(min(between, np.nextafter(high, 0.0)), np.nextafter(low, np.inf))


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
