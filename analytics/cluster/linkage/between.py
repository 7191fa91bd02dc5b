"""What lies between clusters, from the distances between their points.

Each lane holds one cluster, whose points lie in successive panels, so that all sums run in vector registers. Clusters
come smallest first, which leaves few lanes idle.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.clusters import SMALLEST, Clusters, Rule, combined, cost_of
from analytics.engine.compiled import kernel
from analytics.engine.lanes import DOUBLES, below, filled, if_below, load, lowest_bit, multiply_add, store
from analytics.engine.nearest import Nearest, no_nearest, offer
from analytics.engine.products import Cloud, Targets, cloud_of, four_measured, targets_of
from analytics.engine.tiles import aligned
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, in_order, spans

POINTS_PER_PASS = 32
POINTS_PER_PIECE = 2 * POINTS_PER_PASS
ROWS_PER_MIRROR = 64


class Members(NamedTuple):
    """Points, with the row that each goes into and its part in that row's mean. A row's points stand together."""

    points: Indices
    rows: Indices
    parts: Vector

    def starts(self) -> Indices:
        """Where each row's points start, and where the last end."""
        return np.flatnonzero(np.diff(self.rows, prepend=-1, append=-1))


class Ground(NamedTuple):
    """The clusters as columns. Those from `DOUBLES` · i on fill the panels from `first_panel[i]` to the next."""

    cloud: Cloud
    members: Members
    targets: Targets
    lane_parts: Vector
    first_panel: Indices


def ground_of(points: Matrix, form: int, members: Members) -> Ground:
    cloud, starts = cloud_of(points, form), members.starts()
    starts, sizes = (
        np.pad(it, (0, -len(it) % DOUBLES), "edge").reshape(-1, DOUBLES) for it in (starts[:-1], np.diff(starts))
    )
    first_panel = np.concatenate([[0], sizes.max(axis=1).cumsum()])
    group = np.repeat(np.arange(len(sizes)), np.diff(first_panel))
    depth = (np.arange(len(group)) - first_panel[group])[:, None]
    # A cluster that has run out of points repeats its last, with no part in the mean.
    lanes = starts[group] + np.minimum(depth, sizes[group] - 1)
    parts = members.parts[lanes] * (depth < sizes[group])
    return Ground(cloud, members, targets_of(cloud, members.points[lanes].ravel()), parts.ravel(), first_panel)


def in_pieces(members: Members, size: int) -> list[Members]:
    """Of about `size` points. No row is split."""
    starts = np.unique(np.searchsorted(members.rows, members.rows[::size])).tolist()
    return [Members._make(column[start:stop] for column in members) for start, stop in pairwise([*starts, None])]


def fill_matrix(matrix: Matrix, ground: Ground, rule: Rule, advance: Callable[[float], None]) -> None:
    """Each pair is measured once."""
    pieces = in_pieces(ground.members, 4 * POINTS_PER_PIECE)
    for_each(
        lambda piece: measure(matrix, piece, ground, rule, int(piece.rows[-1]) + 1),
        pieces,
        lambda done: advance(done**2),
    )
    for_each(lambda rows: _mirror(matrix, rows.start, rows.stop), spans(len(matrix), 4 * ROWS_PER_MIRROR))


def nearest_clusters(
    ground: Ground, clusters: Clusters, rule: Rule, most: int, advance: Callable[[float], None]
) -> Nearest:
    """Each cluster's nearest others by cost. Each pair is measured once, in strips that are then forgotten."""
    count = int(ground.members.rows[-1]) + 1
    found, worst = no_nearest(count, min(most, count - 1)), np.full(count + DOUBLES, np.inf)

    def strip(piece: Members) -> tuple[Matrix, int]:
        start, stop = int(piece.rows[0]), int(piece.rows[-1]) + 1
        values = aligned((stop - start, stop + -stop % DOUBLES))
        measure(values, piece._replace(rows=piece.rows - start), ground, rule, stop)
        return values, start

    for values, start in in_order(strip, in_pieces(ground.members, POINTS_PER_PIECE), lambda done: advance(done**2)):
        _offer_both_ways(values, start, clusters, found, worst)
    return found


@kernel
def measure(out: Matrix, members: Members, ground: Ground, rule: Rule, columns: int) -> None:
    """Fill the first `columns` of the members' rows, to the end of their lanes."""
    nothing = filled(out, np.inf if rule.combine == SMALLEST else 0.0)
    for start in range(0, len(members.points), POINTS_PER_PASS):
        stop = min(start + POINTS_PER_PASS, len(members.points))
        for group in range((columns + DOUBLES - 1) // DOUBLES):
            for first in range(start, stop, 4):
                to_a = to_b = to_c = to_d = nothing
                for panel in range(ground.first_panel[group], ground.first_panel[group + 1]):
                    a, b, c, d = four_measured(ground.cloud, members.points, first, ground.targets, panel)
                    if rule.squared:
                        a, b, c, d = a * a, b * b, c * c, d * d
                    parts = load(ground.lane_parts, panel * DOUBLES)
                    to_a, to_b = combined(to_a, a, 1.0, parts, rule), combined(to_b, b, 1.0, parts, rule)
                    to_c, to_d = combined(to_c, c, 1.0, parts, rule), combined(to_d, d, 1.0, parts, rule)
                for member in range(first, min(first + 4, stop)):
                    at = members.rows[member] * out.shape[1] + group * DOUBLES
                    so_far = load(out, at) if member and members.rows[member] == members.rows[member - 1] else nothing
                    store(out, at, combined(so_far, to_a, 1.0, members.parts[member], rule))
                    to_a, to_b, to_c = to_b, to_c, to_d


@kernel
def _mirror(matrix: Matrix, start: int, stop: int) -> None:
    """Copy into these rows what lies below the diagonal in their columns."""
    for block in range(start, len(matrix), ROWS_PER_MIRROR):
        for row in range(start, stop):
            for column in range(max(block, row), min(block + ROWS_PER_MIRROR, len(matrix))):
                matrix[np.uintp(row), np.uintp(column)] = matrix[np.uintp(column), np.uintp(row)]


@kernel
def _offer_both_ways(values: Matrix, start: int, clusters: Clusters, found: Nearest, worst: Vector) -> None:
    """`worst` holds the last cost on each list."""
    for cluster in range(start, start + len(values)):
        row, share, within = values[cluster - start], clusters.share[cluster], clusters.within[cluster]
        for at in range(0, cluster, DOUBLES):
            theirs = load(worst, at)
            either = if_below(theirs, worst[cluster], worst[cluster], theirs)
            limits = multiply_add(load(clusters.share, at) + share, either, load(clusters.within, at) + within)
            lanes = below(load(row, at), limits)
            while lanes:
                other = at + lowest_bit(lanes)
                lanes &= lanes - 1
                if other < cluster:
                    cost = cost_of(clusters, cluster, other, row[other])
                    offer(found, cluster, other, cost)
                    offer(found, other, cluster, cost)
                    worst[cluster], worst[other] = found.costs[cluster, -1], found.costs[other, -1]
