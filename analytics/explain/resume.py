"""K-Means taken up again from a result, without some columns, for a fraction of the cost of starting anew.

The distances to the centres are measured once, and a round subtracts what its columns gave to them. From there it
keeps bounds (Elkan 2003), and measures a point only when the centres have moved far enough to put its label in doubt.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.clustering import cluster_means
from analytics.engine.compiled import inlined, kernel, summing
from analytics.engine.lanes import DOUBLES, filled, if_below, load, store
from analytics.engine.tiles import aligned
from analytics.table import Indices, Mask, Matrix, Vector

# More than a squared distance can be off by, as a share of the squared lengths that it was made from.
ROUNDING = 1e-11
POINTS_PER_BLOCK = 32 * DOUBLES


class Start(NamedTuple):
    """`labels` count from 0. `squares` has a row per centre, and is right to within each point's `slack`."""

    points: Matrix
    labels: Indices
    centres: Matrix
    squares: Matrix
    slack: Vector


class State(NamedTuple):
    """A point is within `upper` of its own centre, and at least `lower` − `travelled` from each other one."""

    kept: Vector
    labels: Indices
    centres: Matrix
    sums: Matrix
    counts: Vector
    upper: Vector
    lower: Matrix
    steps: Vector
    travelled: Vector
    # Room for one block.
    rivals: Vector
    doubtful: Indices


def start_from(points: Matrix, labels: Indices) -> Start:
    centres = cluster_means(points, labels)
    of_points, of_centres = (np.einsum("ij,ij->i", rows, rows) for rows in (points, centres))
    squares = (-2 * centres) @ points.T
    squares += of_points
    squares += of_centres[:, None]
    return Start(points, labels - 1, centres, squares, ROUNDING * (of_points + of_centres.max()))


def resume(start: Start, kept: Mask, most_steps: int) -> Indices | None:
    """Lloyd's algorithm on the kept columns. None if a cluster runs empty, which takes a search of all points."""
    k, count = start.squares.shape
    counts = np.bincount(start.labels).astype(float)
    clusters = start.labels.copy(), start.centres.copy(), start.centres * counts[:, None], counts
    # Rows are read in whole lanes; what lies past the last point is never used.
    bounds = np.empty(count), aligned((k, -(-count // DOUBLES) * DOUBLES)), np.zeros(k), np.zeros(k)
    room = np.empty(POINTS_PER_BLOCK), np.empty(POINTS_PER_BLOCK, dtype=np.intp)
    state = State(kept.astype(float), *clusters, *bounds, *room)
    gone = np.flatnonzero(~kept)
    _first_bounds(start, gone, np.ascontiguousarray(start.points[:, gone].T), state)
    return state.labels + 1 if _iterate(start.points, state, most_steps) else None


@kernel
def _first_bounds(start: Start, gone: Indices, columns: Matrix, state: State) -> None:
    for centre in range(len(start.centres)):
        lower, squares = state.lower[centre][: len(start.points)], start.squares[centre]
        for point in range(len(lower)):
            lower[point] = squares[point] - start.slack[point]
        for place in range(len(gone)):
            column, at = columns[place], start.centres[centre, gone[place]]
            for point in range(len(lower)):
                lower[point] -= (column[point] - at) ** 2
        for point in range(len(lower)):
            lower[point] = np.sqrt(lower[point] if lower[point] > 0 else 0.0)
    for point in range(len(start.points)):
        own = state.labels[point]
        state.upper[point] = np.sqrt(state.lower[own, point] ** 2 + 2 * start.slack[point])
        state.lower[own, point] = np.inf


@kernel
def _iterate(points: Matrix, state: State, most_steps: int) -> bool:
    for _ in range(most_steps):
        moved = 0
        for first in range(0, len(points), POINTS_PER_BLOCK):
            moved += _assign_block(points, state, first, min(first + POINTS_PER_BLOCK, len(points)))
        if not moved:
            break
        for centre in range(len(state.centres)):
            if state.counts[centre] == 0:
                return False
            _recentre(state, centre)
    return True


@inlined
def _assign_block(points: Matrix, state: State, first: int, stop: int) -> int:
    rivals, upper, labels = state.rivals, state.upper[first:stop], state.labels[first:stop]
    for place in range(0, len(upper), DOUBLES):
        least = filled(rivals, np.inf)
        for centre in range(len(state.centres)):
            bound = load(state.lower, centre * state.lower.shape[1] + first + place) - state.travelled[centre]
            least = if_below(bound, least, bound, least)
        store(rivals, place, least)
    # In separate loops with no branch to guess, so that the processor fetches several points' rows at once.
    doubtful, doubts, moved = state.doubtful, 0, 0
    for place in range(len(upper)):
        bound = upper[place] = upper[place] + state.steps[np.uintp(labels[place])]
        doubtful[np.uintp(doubts)] = place
        doubts += rivals[place] <= bound
    for place in doubtful[:doubts]:
        upper[place] = _distance(points, first + place, state.centres, labels[place], state.kept)
    for place in doubtful[:doubts]:
        if rivals[place] <= upper[place]:
            moved += _assign(points, state, first + place)
    return moved


@inlined
def _assign(points: Matrix, state: State, point: int) -> bool:
    own = nearest = state.labels[point]
    least = to_own = state.upper[point]
    for centre in range(len(state.centres)):
        if state.lower[centre, point] - state.travelled[centre] <= least:
            distance = _distance(points, point, state.centres, centre, state.kept)
            state.lower[centre, point] = distance + state.travelled[centre]
            if distance < least or (distance == least and centre < nearest):
                least, nearest = distance, centre
    if nearest == own:
        return False
    state.lower[own, point], state.lower[nearest, point] = to_own + state.travelled[own], np.inf
    state.labels[point], state.upper[point] = nearest, least
    state.counts[own] -= 1
    state.counts[nearest] += 1
    row, left, joined = points[point], state.sums[own], state.sums[nearest]
    for coordinate in range(len(row)):
        left[coordinate] -= row[coordinate]
        joined[coordinate] += row[coordinate]
    return True


@inlined
def _recentre(state: State, centre: int) -> None:
    square = 0.0
    for coordinate in range(len(state.kept)):
        mean = state.sums[centre, coordinate] / state.counts[centre]
        square += (state.kept[coordinate] * (mean - state.centres[centre, coordinate])) ** 2
        state.centres[centre, coordinate] = mean
    state.steps[centre] = np.sqrt(square) * (1 + ROUNDING)
    state.travelled[centre] += state.steps[centre]


@summing
def _distance(points: Matrix, point: int, centres: Matrix, centre: int, kept: Vector) -> float:
    square = 0.0
    for coordinate in range(len(kept)):
        difference = points[np.uintp(point), coordinate] - centres[np.uintp(centre), coordinate]
        square += kept[coordinate] * difference * difference
    return np.sqrt(square)
