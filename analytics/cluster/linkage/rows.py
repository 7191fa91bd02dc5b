"""A cache of rows of the distance matrix between clusters, for linkages that have no centres.

A cluster is known by one of its points. Its row holds, for every other cluster, a weighted mean of the distances
between their members, or the largest or the smallest. A row is computed when it is first needed, catches up on later
merges only when it is read, and is dropped when room runs out. No column is ever written, which is what makes a full
matrix slow, and any amount of memory gives the same tree.
"""

from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, if_below, load, multiply_add, store
from analytics.engine.tiles import Panels, aligned, four_distances
from analytics.table import Indices, Matrix, Vector

MEAN, LARGEST, SMALLEST = range(3)


class History(NamedTuple):
    """Each merge so far: the cluster that lives on, the one that joined it, and the latter's share of a mean."""

    kept: Indices
    gone: Indices
    pull: Vector
    combine: int


class Rows(NamedTuple):
    values: Matrix
    of_cluster: Indices
    owner: Indices
    merges_seen: Indices
    # A row is worth what it would cost to compute again, plus the worth of the last one dropped before its last use.
    worth: Vector
    floor: Vector


def empty_rows(count: int, most: int, width: int) -> Rows:
    owner, of_cluster = np.full(most, -1), np.full(count, -1)
    return Rows(aligned((most, width)), of_cluster, owner, np.zeros_like(owner), np.full(most, -1.0), np.zeros(1))


@inlined
def release(rows: Rows, cluster: int) -> None:
    row = rows.of_cluster[cluster]
    rows.of_cluster[cluster], rows.owner[row], rows.worth[row] = -1, -1, -1.0


@inlined
def claim(rows: Rows, cluster: int) -> None:
    """Give the cluster the row of least worth. It cannot be dropped until its own worth is set."""
    row = 0
    for other in range(len(rows.worth)):
        if rows.worth[other] < rows.worth[row]:
            row = other
        if rows.worth[row] < 0:
            break
    if rows.owner[row] >= 0:
        rows.floor[0] = rows.worth[row]
        release(rows, rows.owner[row])
    rows.of_cluster[cluster], rows.owner[row], rows.worth[row], rows.merges_seen[row] = row, cluster, np.inf, 0


@inlined
def combined(left: Any, right: Any, left_share: float, right_share: float, combine: int) -> Any:
    if combine == MEAN:
        return multiply_add(right, right_share, left * left_share)
    return if_below(left, right, right, left) if combine == LARGEST else if_below(left, right, left, right)


@inlined
def catch_up(rows: Rows, row: int, history: History, merges: int) -> None:
    values = rows.values[row]
    for step in range(np.uintp(rows.merges_seen[row]), np.uintp(merges)):
        kept, gone = np.uintp(history.kept[step]), np.uintp(history.gone[step])
        if history.combine == MEAN:
            values[kept] = values[kept] * (1 - history.pull[step]) + values[gone] * history.pull[step]
        elif history.combine == LARGEST:
            values[kept] = max(values[kept], values[gone])
        else:
            values[kept] = min(values[kept], values[gone])
    rows.merges_seen[row] = merges


@kernel
def compute_rows(
    rows: Rows,
    history: History,
    merges: int,
    members: Indices,
    targets: Indices,
    shares: Vector,
    points: Matrix,
    panels: Panels,
    form: int,
    squared: bool,
) -> None:
    """Fill rows from their clusters' members. The members of one target row stand together."""
    for panel in range(len(panels)):
        for first in range(0, len(members), 4):
            a, b, c, d = four_distances(points, members, first, panels, panel, form)
            for member in range(first, min(first + 4, len(members))):
                at, lanes = targets[member] * rows.values.shape[1] + panel * DOUBLES, a * a if squared else a
                if member and targets[member] == targets[member - 1]:
                    store(rows.values, at, combined(load(rows.values, at), lanes, 1.0, shares[member], history.combine))
                else:
                    store(rows.values, at, lanes * shares[member])
                a, b, c = b, c, d
    for member in range(len(members)):
        catch_up(rows, targets[member], history, merges)


@kernel
def trace_members(history: History, merges: int, cluster_of: Indices, shares: Vector) -> None:
    """Undo the merges, handing each marked cluster's mark and share down to its points."""
    for step in range(merges - 1, -1, -1):
        kept, gone = history.kept[step], history.gone[step]
        if cluster_of[kept] >= 0:
            cluster_of[gone] = cluster_of[kept]
            if history.combine == MEAN:
                shares[gone] = shares[kept] * history.pull[step]
                shares[kept] *= 1 - history.pull[step]
