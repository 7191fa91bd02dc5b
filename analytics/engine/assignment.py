"""Each point's nearest centre, exactly."""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES, below, filled, if_below, load, lowest_bit, multiply_add, store
from analytics.engine.screen import Screen, four_screened, visitors_of
from analytics.engine.tiles import one_pair, padded
from analytics.table import Indices, Matrix, Vector


class Assignment(NamedTuple):
    """Each point's centre, with each centre's `sums` and `counts` of points kept up to date as points move."""

    labels: Indices
    sums: Matrix
    counts: Vector
    label_lanes: np.ndarray
    slack_lanes: np.ndarray
    numbers: Indices


def unassigned(screen: Screen, centres: int) -> Assignment:
    labels = np.full(len(screen.exact), -1, dtype=np.intp)
    lanes = padded(labels, screen.panels, -1), padded(screen.slack, screen.panels, 0)
    return Assignment(labels, np.zeros((centres, len(screen.centre))), np.zeros(centres), *lanes, np.arange(centres))


def nearest_centres(screen: Screen, centres: Matrix) -> Indices:
    assignment = unassigned(screen, len(centres))
    assign(screen, visitors_of(screen, centres), assignment)
    return assignment.labels


@kernel
def assign(screen: Screen, centres: Screen, assignment: Assignment) -> int:
    """Move each point to its nearest centre, and say how many moved."""
    moved, count = 0, len(assignment.numbers)
    for panel in range(len(screen.panels)):
        start = panel * SINGLES
        best = second = filled(screen.panels, np.inf)
        nearest = filled(screen.panels, 0)
        for first in range(0, count, 4):
            a, b, c, d = four_screened(centres, assignment.numbers, first, screen, panel)
            for centre in range(first, min(first + 4, count)):
                beaten = if_below(a, best, best, a)
                second = if_below(beaten, second, beaten, second)
                nearest = if_below(a, best, centre, nearest)
                best = if_below(a, best, a, best)
                a, b, c = b, c, d
        before = load(assignment.label_lanes, start)
        store(assignment.label_lanes, start, nearest)
        doubtful = below(second, multiply_add(best, screen.margin**2, load(assignment.slack_lanes, start) * 3))
        lanes = doubtful | below(before, nearest) | below(nearest, before)
        while lanes:
            lane = lowest_bit(lanes)
            lanes &= lanes - 1
            point = start + lane
            if point < len(screen.exact):
                label = int(assignment.label_lanes[point])
                label = _exact_nearest(screen.exact, point, centres.exact) if doubtful >> lane & 1 else label
                moved += label != assignment.labels[point]
                move(screen.exact, point, label, assignment)
    return moved


@inlined
def _exact_nearest(points: Matrix, point: int, centres: Matrix) -> int:
    best, nearest = np.inf, 0
    for centre in range(len(centres)):
        square = one_pair(points, point, centres, centre, False)
        if square < best:
            best, nearest = square, centre
    return nearest


@inlined
def move(points: Matrix, point: int, label: int, assignment: Assignment) -> None:
    before = assignment.labels[point]
    assignment.labels[point] = assignment.label_lanes[point] = label
    if before == label:
        return
    if before >= 0:
        _add(assignment, before, points[point], -1.0)
    _add(assignment, label, points[point], 1.0)


@inlined
def _add(assignment: Assignment, label: int, point: Vector, sign: float) -> None:
    assignment.counts[label] += sign
    sums = assignment.sums[label]
    for coordinate in range(len(point)):
        sums[coordinate] += sign * point[coordinate]
