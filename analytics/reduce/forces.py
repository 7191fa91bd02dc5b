"""The gradient of t-SNE: attraction along each point's links, and repulsion by Barnes and Hut's approximation.

The points are put in the order of a k-d tree, so that a vector's lanes hold close neighbours and walk the tree once
for all. A cell is taken as one body only where it is under `angle` as seen from every one of them.
"""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES, filled, load, lowest_bit, multiply_add, store
from analytics.table import Indices, Matrix
from analytics.threads import for_each, spans

# The order only has to keep cells small; their bounds are measured anew every round.
ROUNDS_PER_ORDER = 20
POINTS_PER_PIECE = 1024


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
        self._attraction, self._angle, self._rounds = attraction, angle, 0
        self._count = len(attraction.starts) - 1
        self._leaves = max(SINGLES, 1 << (self._count - 1).bit_length())
        cells = 2 * self._leaves
        self._cells = Cells._make(
            np.zeros(shape, np.float32) for shape in [(3, cells), cells, (3, cells), (3, cells), cells]
        )
        self._pulls, self._pushes = np.zeros((self._count, 3)), np.zeros((4, self._leaves), np.float32)

    def gradient(self, places: Matrix, exaggeration: float) -> Matrix:
        if self._rounds % ROUNDS_PER_ORDER == 0:
            self._order = self._tree_order(places)
        self._rounds += 1
        _measure_cells(places, self._order, self._cells)

        def forces(piece: slice) -> None:
            _attract(places, self._attraction, piece.start, piece.stop, self._pulls)
            _repel(self._cells, self._angle, piece.start, piece.stop, self._pushes)

        for_each(forces, spans(self._count, POINTS_PER_PIECE))
        _combine(self._pulls, self._pushes, self._order, exaggeration)
        return self._pulls

    def _tree_order(self, places: Matrix) -> Indices:
        """Halve each cell along its widest axis. Spare leaves are NaN, which sorts last."""
        axes = np.full((3, self._leaves), np.nan, np.float32)
        axes[:, : self._count] = places.T
        order, size = np.arange(self._leaves), self._leaves
        while size > 4:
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
def _attract(places: Matrix, attraction: Attraction, start: int, stop: int, pulls: Matrix) -> None:
    for point in range(start, stop):
        here, along_x, along_y, along_z = places[point], 0.0, 0.0, 0.0
        for link in range(np.uintp(attraction.starts[point]), np.uintp(attraction.starts[point + 1])):
            there = places[attraction.others[link]]
            x, y, z = here[0] - there[0], here[1] - there[1], here[2] - there[2]
            pull = attraction.weights[link] / (1 + x * x + y * y + z * z)
            along_x, along_y, along_z = along_x + pull * x, along_y + pull * y, along_z + pull * z
        pulls[point, 0], pulls[point, 1], pulls[point, 2] = along_x, along_y, along_z


@kernel
def _repel(cells: Cells, angle: float, start: int, stop: int, pushes: np.ndarray) -> None:
    """Fill the rows of `pushes` with the force along each axis, and then the sum of the similarities."""
    width, leaves = len(cells.masses), len(cells.masses) // 2
    for first in range(start, stop, SINGLES):
        group, at = (leaves + first) // SINGLES, leaves + first
        xs, ys, zs = load(cells.centres, at), load(cells.centres, width + at), load(cells.centres, 2 * width + at)
        along_x = along_y = along_z = similar = filled(pushes, 0)
        cell = 1
        while cell:
            if cell < leaves and cells.masses[cell] and not _is_far(cells, cell, group, angle):
                cell *= 2
                continue
            x, y, z = xs - cells.centres[0, cell], ys - cells.centres[1, cell], zs - cells.centres[2, cell]
            similarity = 1 / multiply_add(x, x, multiply_add(y, y, multiply_add(z, z, 1)))
            weighted = similarity * cells.masses[cell]
            push, similar = weighted * similarity, similar + weighted
            along_x, along_y, along_z = (
                multiply_add(push, x, along_x),
                multiply_add(push, y, along_y),
                multiply_add(push, z, along_z),
            )
            # On to the next cell at the right: up while this is a right half. Back at the root, the walk is over.
            cell = (cell + 1) >> lowest_bit(cell + 1)
            cell *= cell > 1
        store(pushes, first, along_x)
        store(pushes, leaves + first, along_y)
        store(pushes, 2 * leaves + first, along_z)
        store(pushes, 3 * leaves + first, similar)


@inlined
def _is_far(cells: Cells, cell: int, group: int, angle: float) -> bool:
    gap = np.float32(0)
    for axis in range(3):
        centre = cells.centres[axis, np.uintp(cell)]
        gap += (
            max(cells.lows[axis, np.uintp(group)] - centre, centre - cells.highs[axis, np.uintp(group)], np.float32(0))
            ** 2
        )
    return bool(cells.widths_squared[np.uintp(cell)] <= angle * angle * gap)


@kernel
def _combine(pulls: Matrix, pushes: np.ndarray, order: Indices, exaggeration: float) -> None:
    similarities = 0.0
    for leaf in range(len(order)):
        similarities += pushes[3, leaf] - 1.0  # each point has met itself
    for leaf in range(len(order)):
        for axis in range(3):
            pull = exaggeration * pulls[order[leaf], axis]
            pulls[order[leaf], axis] = 4 * (pull - pushes[axis, leaf] / max(similarities, 1e-7))
