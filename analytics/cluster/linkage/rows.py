"""Rows of the matrix between clusters, computed from their members and cached.

A row catches up on later merges only when it is read, so no column is ever written, which is what makes a full matrix
slow. When not all rows fit, the cheapest to compute again are dropped: any amount of memory gives the same tree.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from analytics.cluster.linkage.clusters import LARGEST, MEAN, History, Rule
from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, if_below, load, multiply_add, store
from analytics.engine.tiles import Panels, aligned, four_distances
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each

POINTS_PER_PASS = 16
PASSES_PER_PIECE = 16


class Rows(NamedTuple):
    values: Matrix
    of_cluster: Indices
    owner: Indices
    merges_seen: Indices
    # A row is worth its cluster's points, plus the `floor`: the worth of the last row dropped before its last use.
    worth: Vector
    floor: Vector


class Members(NamedTuple):
    """Points, with the row that each goes into and its part in that row's mean. A row's points stand together."""

    points: Indices
    rows: Indices
    parts: Vector


class Ground(NamedTuple):
    """The points, and the merges before the matrix. Its columns are the clusters that those left, by their `heads`."""

    points: Matrix
    panels: Panels
    form: int
    twigs: History
    heads: Indices


def empty_rows(count: int, most: int) -> Rows:
    owner, of_cluster, width = np.full(most, -1), np.full(count, -1), count + -count % DOUBLES
    return Rows(aligned((most, width)), of_cluster, owner, np.zeros_like(owner), np.full(most, -1.0), np.zeros(1))


def fill_rows(
    rows: Rows, wanted: Indices, ground: Ground, past: History, rule: Rule, advance: Callable[[float], None] | None
) -> None:
    """Compute the rows that these clusters have claimed. `past` holds the merges of the matrix so far."""
    row_of, parts = np.full(len(ground.heads), -1), np.ones(len(ground.heads))
    row_of[wanted] = rows.of_cluster[wanted]
    _hand_down(past, rule, row_of, parts)
    row_of_point, part_of_point = np.full(len(ground.points), -1), np.ones(len(ground.points))
    row_of_point[ground.heads], part_of_point[ground.heads] = row_of, parts
    _hand_down(ground.twigs, rule, row_of_point, part_of_point)
    points = np.flatnonzero(row_of_point >= 0)
    points = points[np.argsort(row_of_point[points], kind="stable")]
    members = Members(points, row_of_point[points], part_of_point[points])
    size = POINTS_PER_PASS * min(PASSES_PER_PIECE, len(points) // (8 * POINTS_PER_PASS) + 1)
    starts = np.unique(np.searchsorted(members.rows, members.rows[::size])).tolist()

    def compute(piece: slice) -> None:
        scratch = aligned((POINTS_PER_PASS, len(ground.panels) * DOUBLES))
        _compute(rows, Members._make(column[piece] for column in members), ground, rule, scratch)

    for_each(compute, list(map(slice, starts, [*starts[1:], None])), advance)


@kernel
def _hand_down(history: History, rule: Rule, marks: Indices, parts: Vector) -> None:
    """Undo the merges, handing each marked cluster's mark and part down to what it was made of."""
    for step in range(len(history.kept) - 1, -1, -1):
        kept, gone = history.kept[step], history.gone[step]
        if marks[kept] >= 0:
            marks[gone] = marks[kept]
            if rule.combine == MEAN:
                parts[gone] = parts[kept] * history.pull[step]
                parts[kept] *= 1 - history.pull[step]


@kernel
def _compute(rows: Rows, members: Members, ground: Ground, rule: Rule, scratch: Matrix) -> None:
    start = 0
    while start < len(members.points):
        stop = min(start + POINTS_PER_PASS, len(members.points))
        while stop < len(members.points) and members.rows[stop] == members.rows[stop - 1]:
            stop += 1
        _to_all_points(scratch, members, start, stop, ground, rule)
        made = 0
        for member in range(start, stop):
            if member == start or members.rows[member] != members.rows[member - 1]:
                wide, values = scratch[made], rows.values[members.rows[member]]
                replay(wide, ground.twigs, 0, len(ground.twigs.kept), rule)
                for column in range(len(ground.heads)):
                    values[column] = wide[np.uintp(ground.heads[column])]
                values[len(ground.heads) :] = np.inf
                made += 1
        start = stop


@inlined
def _to_all_points(scratch: Matrix, members: Members, start: int, stop: int, ground: Ground, rule: Rule) -> None:
    points = members.points[:stop]
    for panel in range(len(ground.panels)):
        at = panel * DOUBLES - scratch.shape[1]
        for first in range(start, stop, 4):
            a, b, c, d = four_distances(ground.points, points, first, ground.panels, panel, ground.form)
            for member in range(first, min(first + 4, stop)):
                lanes = a * a if rule.squared else a
                if member > start and members.rows[member] == members.rows[member - 1]:
                    store(scratch, at, combined(load(scratch, at), lanes, 1.0, members.parts[member], rule))
                else:
                    at += scratch.shape[1]
                    store(scratch, at, lanes * members.parts[member])
                a, b, c = b, c, d


@inlined
def combined(left: Any, right: Any, left_part: float, right_part: float, rule: Rule) -> Any:
    if rule.combine == MEAN:
        return multiply_add(right, right_part, left * left_part)
    return if_below(left, right, right, left) if rule.combine == LARGEST else if_below(left, right, left, right)


@inlined
def replay(values: Vector, history: History, start: int, stop: int, rule: Rule) -> None:
    """Apply merges to the columns of one row."""
    for step in range(np.uintp(start), np.uintp(stop)):
        kept, gone = np.uintp(history.kept[step]), np.uintp(history.gone[step])
        if rule.combine == MEAN:
            values[kept] = values[kept] * (1 - history.pull[step]) + values[gone] * history.pull[step]
        elif rule.combine == LARGEST:
            values[kept] = max(values[kept], values[gone])
        else:
            values[kept] = min(values[kept], values[gone])


@inlined
def release(rows: Rows, cluster: int) -> None:
    row = rows.of_cluster[cluster]
    rows.of_cluster[cluster], rows.owner[row], rows.worth[row] = -1, -1, -1.0


@inlined
def claim(rows: Rows, cluster: int) -> None:
    """Give the cluster the row of least worth. It cannot be dropped again until its own worth is set."""
    row = 0
    for other in range(len(rows.worth)):
        if rows.worth[other] < rows.worth[row]:
            row = other
    if rows.owner[row] >= 0:
        rows.floor[0] = rows.worth[row]
        release(rows, rows.owner[row])
    rows.of_cluster[cluster], rows.owner[row], rows.worth[row], rows.merges_seen[row] = row, cluster, np.inf, 0
