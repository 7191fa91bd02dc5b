"""The gradient of t-SNE: attraction along each point's links, and repulsion by Barnes and Hut's approximation.

The points are put in the order of a k-d tree, so that a vector's lanes hold close neighbours and walk the tree once
for all. A cell is taken as one body only where it is under `angle` as seen from every one of them.
"""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel, summing
from analytics.engine.lanes import SINGLES, filled, load, lowest_bit, multiply_add, store
from analytics.table import Indices, Matrix
from analytics.threads import for_each, spans

# The order only has to keep cells small; their bounds are measured anew every round.
MOST_LOOSENING = 1.3
POINTS_PER_PIECE = 1024
# Taking this many points one by one is quicker than deciding how to group them.
SMALLEST_CELL = 8


class Attraction(NamedTuple):
    """A sparse matrix by rows."""

    starts: Indices
    others: np.ndarray
    weights: np.ndarray


class Cells(NamedTuple):
    """Cell 1 holds all points, cell c has the halves 2c and 2c + 1, and the later half of the cells are points."""

    centres: np.ndarray
    masses: np.ndarray
    lows: np.ndarray
    highs: np.ndarray
    widths_squared: np.ndarray


class Field:
    def __init__(self, attraction: Attraction, angle: float) -> None:
        self._attraction, self._angle, self._loosest = attraction, angle, -np.inf
        self._count = len(attraction.starts) - 1
        self._leaves = max(SINGLES, 1 << (self._count - 1).bit_length())
        cells = 2 * self._leaves
        self._cells = Cells._make(
            np.zeros(shape, np.float32) for shape in [(3, cells), cells, (3, cells), (3, cells), cells]
        )
        self._order = np.arange(self._count)
        self._pulls, self._pushes = np.zeros((self._count, 3)), np.zeros((4, self._leaves), np.float32)

    def gradient(self, places: Matrix, exaggeration: float) -> Matrix:
        if self._measure(places) > self._loosest:
            self._order = self._tree_order(places)
            self._loosest = MOST_LOOSENING * self._measure(places)
        axes = np.ascontiguousarray(places.T, np.float32)

        def forces(piece: slice) -> None:
            _attract(axes, self._attraction, piece.start, piece.stop, self._pulls)
            _repel(self._cells, self._angle, piece.start, piece.stop, self._pushes)

        for_each(forces, spans(self._count, POINTS_PER_PIECE))
        _combine(self._pulls, self._pushes, self._order, exaggeration)
        return self._pulls

    def _measure(self, places: Matrix) -> float:
        """Bring the cells up to date, and say how wide the small ones are beside the whole map."""
        _measure_cells(places, self._order, self._cells)
        widths, first = self._cells.widths_squared, self._leaves // SINGLES
        return float(np.sqrt(widths[first : 2 * first] / (widths[1] or 1)).sum())

    def _tree_order(self, places: Matrix) -> Indices:
        """Halve each cell along its widest axis. Spare leaves are NaN, which sorts last."""
        axes = np.full((3, self._leaves), np.nan, np.float32)
        axes[:, : self._count] = places.T
        order, size = np.arange(self._leaves), self._leaves
        while size > SMALLEST_CELL:
            cells = axes.take(order, axis=1).reshape(3, -1, size)
            widest = (np.fmax.reduce(cells, axis=2) - np.fmin.reduce(cells, axis=2)).argmax(axis=0)
            halves = cells[widest, np.arange(len(widest))].argsort(axis=1)
            order, size = np.take_along_axis(order.reshape(-1, size), halves, axis=1).ravel(), size // 2
        return order[: self._count]


@kernel
def _measure_cells(places: Matrix, order: Indices, cells: Cells) -> None:
    leaves = len(cells.masses) // 2
    cells.masses[leaves : leaves + len(order)] = 1
    for cell in range(leaves - 1, 0, -1):
        cells.masses[cell], cells.widths_squared[cell] = cells.masses[2 * cell] + cells.masses[2 * cell + 1], 0
    for axis in range(3):
        centres, lows, highs = cells.centres[axis], cells.lows[axis], cells.highs[axis]
        # A spare leaf has no mass, and lies on the last point so that it widens no cell.
        for leaf in range(leaves):
            centres[leaves + leaf] = lows[leaves + leaf] = highs[leaves + leaf] = places[
                order[min(leaf, len(order) - 1)], axis
            ]
        for cell in range(leaves - 1, 0, -1):
            left, right = 2 * cell, 2 * cell + 1
            share = cells.masses[right] / max(cells.masses[cell], np.float32(1))
            centres[cell] = centres[left] + share * (centres[right] - centres[left])
            lows[cell], highs[cell] = min(lows[left], lows[right]), max(highs[left], highs[right])
            cells.widths_squared[cell] = max(cells.widths_squared[cell], (highs[cell] - lows[cell]) ** 2)


@kernel
def _attract(axes: np.ndarray, attraction: Attraction, start: int, stop: int, pulls: Matrix) -> None:
    for point in range(start, stop):
        links = slice(attraction.starts[point], attraction.starts[point + 1])
        pull = _pull_on(point, axes[0], axes[1], axes[2], attraction.others[links], attraction.weights[links])
        pulls[point, 0], pulls[point, 1], pulls[point, 2] = pull


@summing
def _pull_on(
    point: int, xs: np.ndarray, ys: np.ndarray, zs: np.ndarray, others: np.ndarray, weights: np.ndarray
) -> tuple[np.float32, np.float32, np.float32]:
    along_x = along_y = along_z = np.float32(0)
    here_x, here_y, here_z = xs[point], ys[point], zs[point]
    for link in range(len(others)):
        other = others[link]
        x, y, z = here_x - xs[other], here_y - ys[other], here_z - zs[other]
        pull = weights[link] / (np.float32(1) + x * x + y * y + z * z)
        along_x, along_y, along_z = along_x + pull * x, along_y + pull * y, along_z + pull * z
    return along_x, along_y, along_z


@kernel
def _repel(cells: Cells, angle: float, start: int, stop: int, pushes: np.ndarray) -> None:
    """Fill the rows of `pushes` with the force along each axis, and then the sum of the similarities."""
    width, leaves = len(cells.masses), len(cells.masses) // 2
    angle_squared = np.float32(angle * angle)
    for first in range(start, stop, SINGLES):
        group, at = (leaves + first) // SINGLES, leaves + first
        lows = cells.lows[0, group], cells.lows[1, group], cells.lows[2, group]
        highs = cells.highs[0, group], cells.highs[1, group], cells.highs[2, group]
        xs, ys, zs = load(cells.centres, at), load(cells.centres, width + at), load(cells.centres, 2 * width + at)
        along_x = along_y = along_z = similar = filled(pushes, 0)
        cell = 1
        while cell:
            bodies = range(cell, cell + 1)
            if cells.widths_squared[np.uintp(cell)] > angle_squared * _gap_squared(cells, cell, lows, highs):
                if cell * SMALLEST_CELL < leaves:
                    cell *= 2
                    continue
                bodies = range(cell * SMALLEST_CELL, (cell + 1) * SMALLEST_CELL)
            for body in bodies:
                its = np.uintp(body)
                x, y, z = xs - cells.centres[0, its], ys - cells.centres[1, its], zs - cells.centres[2, its]
                similarity = 1 / multiply_add(x, x, multiply_add(y, y, multiply_add(z, z, 1)))
                weighted = similarity * cells.masses[its]
                push, similar = weighted * similarity, similar + weighted
                along_x, along_y = multiply_add(push, x, along_x), multiply_add(push, y, along_y)
                along_z = multiply_add(push, z, along_z)
            # On to the next cell at the right: up while this is a right half. Back at the root, the walk is over.
            cell = (cell + 1) >> lowest_bit(cell + 1)
            cell *= cell > 1
        store(pushes, first, along_x)
        store(pushes, leaves + first, along_y)
        store(pushes, 2 * leaves + first, along_z)
        store(pushes, 3 * leaves + first, similar)


@inlined
def _gap_squared(cells: Cells, cell: int, lows: tuple[float, ...], highs: tuple[float, ...]) -> np.float32:
    """From the cell's centre to the nearest place in a box."""
    total = np.float32(0)
    for axis in range(3):
        centre = cells.centres[axis, np.uintp(cell)]
        gap = centre - min(max(centre, lows[axis]), highs[axis])
        total += gap * gap
    return total


@kernel
def _combine(pulls: Matrix, pushes: np.ndarray, order: Indices, exaggeration: float) -> None:
    similarities = 0.0
    for leaf in range(len(order)):
        similarities += pushes[3, leaf] - 1.0  # each point has met itself
    for leaf in range(len(order)):
        for axis in range(3):
            pull = exaggeration * pulls[order[leaf], axis]
            pulls[order[leaf], axis] = 4 * (pull - pushes[axis, leaf] / max(similarities, 1e-7))
