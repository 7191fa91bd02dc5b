"""The innermost loops: a few rows against one panel of points."""

from typing import Any

import numpy as np

from analytics.engine.compiled import inlined, kernel, summing
from analytics.engine.lanes import BYTES, DOUBLES, filled, load, magnitude, multiply_add, root, store
from analytics.table import Indices, Matrix

# How a sum over coordinates becomes a distance. A given matrix has no coordinates.
SQUARED, EUCLIDEAN, MANHATTAN, GIVEN = range(4)

# Panels are [panel, coordinate, lane]: the same coordinate of neighbouring points lies side by side.
Panels = np.ndarray


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> np.ndarray:
    """An empty array that starts on a cache line; a load that straddles two costs double."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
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
    """Enough rows for about a millisecond of work, so that handing them to a thread costs little."""
    return int(np.clip(400_000_000 // max(panels.nbytes, 1), 64, 4096)) // 64 * 64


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
def one_row(rows: Any, row: int, panels: Panels, panel: int) -> Any:
    """Squared distances from a single row, which memory limits and not arithmetic."""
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
    sums = four_rows(rows, which, first, panels, panel, form == MANHATTAN)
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
