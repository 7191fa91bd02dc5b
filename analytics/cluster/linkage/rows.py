"""Rows of the matrix between clusters, computed from their members and cached.

A row catches up on later merges only when it is read, so no column is ever written, which is what makes a full matrix
slow. When not all rows fit, the cheapest to compute again are dropped: any amount of memory gives the same tree.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.between import Ground, Members, in_pieces, measure
from analytics.cluster.linkage.clusters import LARGEST, MEAN, History, Rule
from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES
from analytics.engine.tiles import aligned
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each

POINTS_PER_PIECE = 12


class Rows(NamedTuple):
    values: Matrix
    of_cluster: Indices
    owner: Indices
    merges_seen: Indices
    # A row is worth its cluster's points, plus the `floor`: the worth of the last row dropped before its last use.
    worth: Vector
    floor: Vector


def empty_rows(count: int, most: int) -> Rows:
    owner, of_cluster, width = np.full(most, -1), np.full(count, -1), count + -count % DOUBLES
    return Rows(aligned((most, width)), of_cluster, owner, np.zeros_like(owner), np.full(most, -1.0), np.zeros(1))


def fill_rows(rows: Rows, wanted: Indices, ground: Ground, past: History, rule: Rule) -> None:
    """Compute the rows that these clusters have claimed. `past` holds the merges of the matrix so far."""
    row_of, parts = np.full(len(rows.of_cluster), -1), np.ones(len(rows.of_cluster))
    row_of[wanted] = rows.of_cluster[wanted]
    _hand_down(past, row_of, parts)
    points, clusters, within = ground.members
    taken = np.flatnonzero(row_of[clusters] >= 0)
    taken = taken[np.argsort(row_of[clusters[taken]], kind="stable")]
    members = Members(points[taken], row_of[clusters[taken]], parts[clusters[taken]] * within[taken])
    for_each(lambda piece: measure(rows.values, piece, ground, rule, len(row_of)), in_pieces(members, POINTS_PER_PIECE))


@kernel
def _hand_down(history: History, marks: Indices, parts: Vector) -> None:
    """Undo the merges, handing each marked cluster's mark and part down to what it was made of."""
    for step in range(len(history.kept) - 1, -1, -1):
        kept, gone = history.kept[step], history.gone[step]
        if marks[kept] >= 0:
            marks[gone] = marks[kept]
            parts[gone] = parts[kept] * history.pull[step]
            parts[kept] *= 1 - history.pull[step]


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
