"""The innermost loops: a few rows against one panel of points."""

import math
from typing import Any

import numpy as np

from analytics.engine.compiled import inlined, kernel, summing
from analytics.engine.lanes import BYTES, DOUBLES, filled, load, magnitude, multiply_add, root, store
from analytics.table import Indices, Matrix
from analytics.threads import spans

# How a sum over coordinates becomes a distance. A given matrix has no coordinates.
SQUARED, EUCLIDEAN, MANHATTAN, GIVEN = range(4)

# Panels are [panel, coordinate, lane]: the same coordinate of neighbouring points lies side by side.
type Panels = np.ndarray

# Of panels, counted once for each row that is measured against them.
BYTES_PER_PIECE = 400_000_000


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> np.ndarray:
    """An empty array that starts on a cache line; a load that straddles two costs double."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, dtype=np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + size].view(dtype).reshape(shape)


def packed(points: np.ndarray) -> Panels:
    """The last panel is filled up with points at infinity."""
    width = BYTES // points.itemsize
    whole, rest = divmod(len(points), width)
    panels = aligned((whole + bool(rest), points.shape[1], width), points.dtype)
    panels[:whole] = points[: whole * width].reshape(whole, width, points.shape[1]).transpose(0, 2, 1)
    panels[whole:] = np.inf
    panels[whole:, :, :rest] = points[whole * width :].T
    return panels


def padded(values: np.ndarray, panels: Panels, filler: float) -> np.ndarray:
    """One value for each lane of these panels, in their precision."""
    lanes = aligned((len(panels) * panels.shape[2],), panels.dtype)
    lanes[: len(values)], lanes[len(values) :] = values, filler
    return lanes


def rows_per_piece(panels: Panels) -> int:
    """Enough rows for some milliseconds of work, so that handing them over and reading the panels cost little."""
    return min(max(BYTES_PER_PIECE // max(panels.nbytes, 1), 128), 4096) // 64 * 64


def pieces_of(rows: int, panels: Panels) -> list[slice]:
    """Rows that would fill only one piece are still halved, unless they are very little work."""
    fewest = BYTES_PER_PIECE // 16 // panels.nbytes
    return spans(rows, min(rows_per_piece(panels), max(rows // 2, fewest) // 4 * 4 + 4))


@inlined
def _added(sums: Any, difference: Any, manhattan: bool) -> Any:
    return sums + magnitude(difference) if manhattan else multiply_add(difference, difference, sums)


@inlined
def _four_sums(rows: Any, a: int, b: int, c: int, d: int, panels: Panels, panel: int, manhattan: bool) -> Any:
    _, coordinates, width = panels.shape
    to_a = to_b = to_c = to_d = filled(panels, 0)
    for coordinate in range(coordinates):
        lanes = load(panels, (panel * coordinates + coordinate) * width)
        to_a = _added(to_a, lanes - rows[np.uintp(a), coordinate], manhattan)
        to_b = _added(to_b, lanes - rows[np.uintp(b), coordinate], manhattan)
        to_c = _added(to_c, lanes - rows[np.uintp(c), coordinate], manhattan)
        to_d = _added(to_d, lanes - rows[np.uintp(d), coordinate], manhattan)
    return to_a, to_b, to_c, to_d


@inlined
def _four_of(which: Indices, first: int) -> tuple[int, int, int, int]:
    last = len(which) - 1
    return which[first], which[min(first + 1, last)], which[min(first + 2, last)], which[min(first + 3, last)]


@inlined
def four_rows(rows: Any, which: Indices, first: int, panels: Panels, panel: int, manhattan: bool) -> Any:
    """The sums from rows `which[first : first + 4]` to a panel. Past the end of `which`, its last row repeats."""
    a, b, c, d = _four_of(which, first)
    # Spelled out, so that each case is compiled with no test inside its loop.
    if manhattan:
        return _four_sums(rows, a, b, c, d, panels, panel, True)
    return _four_sums(rows, a, b, c, d, panels, panel, False)


@inlined
def four_by_products(
    rows: Any, norms: Any, which: Indices, first: int, panels: Panels, lane_norms: Any, panel: int
) -> Any:
    """The squared distances of `four_rows` as |x|² + |y|² − 2xy, given the squared lengths of both sides."""
    a, b, c, d = _four_of(which, first)
    _, coordinates, width = panels.shape
    by_a = by_b = by_c = by_d = filled(panels, 0)
    for coordinate in range(coordinates):
        lanes = load(panels, (panel * coordinates + coordinate) * width)
        by_a = multiply_add(lanes, rows[np.uintp(a), coordinate], by_a)
        by_b = multiply_add(lanes, rows[np.uintp(b), coordinate], by_b)
        by_c = multiply_add(lanes, rows[np.uintp(c), coordinate], by_c)
        by_d = multiply_add(lanes, rows[np.uintp(d), coordinate], by_d)
    theirs = load(lane_norms, panel * width)
    return (
        multiply_add(by_a, -2, theirs + norms[np.uintp(a)]),
        multiply_add(by_b, -2, theirs + norms[np.uintp(b)]),
        multiply_add(by_c, -2, theirs + norms[np.uintp(c)]),
        multiply_add(by_d, -2, theirs + norms[np.uintp(d)]),
    )


@inlined
def one_row(rows: Any, row: int, panels: Panels, panel: int) -> Any:
    """Squared distances from a single row. Memory limits this and not arithmetic, so products would gain nothing."""
    _, coordinates, width = panels.shape
    sums = filled(panels, 0)
    for coordinate in range(coordinates):
        lanes = load(panels, (panel * coordinates + coordinate) * width)
        sums = _added(sums, lanes - rows[np.uintp(row), coordinate], False)
    return sums


@summing
def one_pair(left: Matrix, a: int, right: Matrix, b: int, manhattan: bool) -> float:
    """The same sum for one pair, in double precision."""
    total = 0.0
    for coordinate in range(left.shape[1]):
        difference = left[np.uintp(a), coordinate] - right[np.uintp(b), coordinate]
        total += abs(difference) if manhattan else difference * difference
    return total


@inlined
def four_distances(rows: Matrix, which: Indices, first: int, panels: Panels, panel: int, form: int) -> Any:
    if form == GIVEN:
        # The matrix is symmetric, so a point's column in a panel holds its distances to that panel.
        start = panel * panels.shape[1]
        a, b, c, d = _four_of(which, first)
        return (
            load(panels, (start + a) * DOUBLES),
            load(panels, (start + b) * DOUBLES),
            load(panels, (start + c) * DOUBLES),
            load(panels, (start + d) * DOUBLES),
        )
    return as_distances(four_rows(rows, which, first, panels, panel, form == MANHATTAN), form)


@inlined
def as_distances(sums: Any, form: int) -> Any:
    return (root(sums[0]), root(sums[1]), root(sums[2]), root(sums[3])) if form == EUCLIDEAN else sums


@kernel
def fill_distances(out: Matrix, rows: Matrix, which: Indices, panels: Panels, form: int) -> None:
    """Write the distances from `rows[which]` to every lane of the panels into the first rows of `out`."""
    for panel in range(len(panels)):
        for first in range(0, len(which), 4):
            a, b, c, d = four_distances(rows, which, first, panels, panel, form)
            start, left = first * out.shape[1] + panel * DOUBLES, len(which) - first
            store(out, start, a)
            if left > 1:
                store(out, start + out.shape[1], b)
            if left > 2:
                store(out, start + 2 * out.shape[1], c)
            if left > 3:
                store(out, start + 3 * out.shape[1], d)
