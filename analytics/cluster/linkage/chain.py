"""The nearest-neighbour chain (Murtagh 1983), for any linkage whose merges never bring clusters closer.

The chain follows nearest neighbours until two are each other's, and merges those.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.rows import (
    History,
    Rows,
    catch_up,
    claim,
    combined,
    compute_rows,
    empty_rows,
    release,
    trace_members,
)
from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.nearest import Nearest, no_nearest, offer
from analytics.engine.tiles import Panels, packed, padded
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each

# One row at a time would read the whole table for each, so the rows that will be needed next come with it.
POINTS_AT_ONCE = 64
POINTS_PER_THREAD = 16
FEWEST_ROWS = 2 * POINTS_AT_ONCE


class Rule(NamedTuple):
    """`ward` compares the mean between two clusters with the means within them, on `squared` distances for ward.D2."""

    combine: int
    ward: bool = False
    squared: bool = False
    halves: bool = False


class Clusters(NamedTuple):
    """A pair costs (row − within[a] − within[b]) / (share[a] + share[b]); `within` is half the mean inside a cluster."""

    size: Vector
    points: Indices
    height: Vector
    share: Vector
    within: Vector
    # `within` again, but −∞ for a cluster that is merged away or on the chain, so that no search finds it.
    open_within: Vector
    chain: Indices
    links: Vector
    # The length of the chain, and the number of merges.
    progress: Indices


def merges_by_chain(points: Matrix, form: int, weights: Vector, rule: Rule, memory: int, journal: Journal) -> Matrix:
    count, panels = len(points), packed(points)
    width = len(panels) * DOUBLES
    rows = empty_rows(count, min(count, max(FEWEST_ROWS, memory // (8 * width))), width)
    history = History(np.empty(count, dtype=np.intp), np.empty(count, dtype=np.intp), np.empty(count), rule.combine)
    clusters = Clusters(
        weights.copy(),
        np.ones(count, dtype=np.intp),
        np.zeros(count),
        padded(0.5 / weights if rule.ward else np.full(count, 0.5), panels, 0.5),
        np.zeros(count),
        padded(np.zeros(count), panels, -np.inf),
        np.zeros(count, dtype=np.intp),
        np.full(count, np.inf),
        np.zeros(2, dtype=np.intp),
    )
    heights, wanted = np.empty(count - 1), no_nearest(1, POINTS_AT_ONCE)
    while claimed := _follow(clusters, rows, history, rule, heights, wanted):
        merges = int(clusters.progress[1])
        _fetch(wanted.names[0, :claimed], rows, history, merges, points, panels, form, rule.squared)
        journal.advance(merges / count)
    made = np.column_stack([history.kept[:-1], history.gone[:-1], heights])
    return made[np.argsort(heights, kind="stable")]


def _fetch(
    wanted: Indices, rows: Rows, history: History, merges: int, points: Matrix, panels: Panels, form: int, squared: bool
) -> None:
    row_of, shares = np.full(len(points), -1), np.ones(len(points))
    row_of[wanted] = rows.of_cluster[wanted]
    trace_members(history, merges, row_of, shares)
    members = np.flatnonzero(row_of >= 0)
    members = members[np.argsort(row_of[members], kind="stable")]
    targets, shares = row_of[members], shares[members]
    starts = np.unique(np.searchsorted(targets, targets[::POINTS_PER_THREAD])).tolist()

    def compute(piece: slice) -> None:
        compute_rows(
            rows, history, merges, members[piece], targets[piece], shares[piece], points, panels, form, squared
        )

    for_each(compute, list(map(slice, starts, [*starts[1:], None])))


@kernel
def _follow(clusters: Clusters, rows: Rows, history: History, rule: Rule, heights: Vector, wanted: Nearest) -> int:
    """Go on until the tree is done, giving 0, or until rows are needed, giving how many of `wanted` have claimed one."""
    chain, links = clusters.chain, clusters.links
    length, merges = clusters.progress[0], clusters.progress[1]
    while merges < len(heights):
        if length == 0:
            length = 1  # the cluster that was merged last is still at the chain's foot
            clusters.open_within[chain[0]] = -np.inf
        top, under = chain[length - 1], chain[max(length - 2, 0)]
        if rows.of_cluster[top] < 0 or rows.of_cluster[under] < 0:
            clusters.progress[0], clusters.progress[1] = length, merges
            return _claim_rows(clusters, rows, history, merges, top, under, wanted)
        values = rows.values[_row(clusters, rows, history, merges, top)]
        nearest, cost = _nearest(clusters, values, top, links[length - 1])
        if nearest >= 0:
            chain[length], links[length], clusters.open_within[nearest] = nearest, cost, -np.inf
            length += 1
            continue
        # Rounding must not put a merge below those that it builds on.
        heights[merges] = clusters.height[under] = max(cost, clusters.height[top], clusters.height[under])
        _merge(clusters, rows, history, merges, rule, under, top)
        length, merges = length - 2, merges + 1
    return 0


@inlined
def _row(clusters: Clusters, rows: Rows, history: History, merges: int, cluster: int) -> int:
    """The cluster's row, brought up to date and marked as used."""
    row = rows.of_cluster[cluster]
    catch_up(rows, row, history, merges)
    rows.worth[row] = rows.floor[0] + clusters.points[cluster]
    return row


@inlined
def _cost(clusters: Clusters, values: Vector, a: int, b: int) -> float:
    return (values[b] - clusters.within[a] - clusters.open_within[b]) / (clusters.share[a] + clusters.share[b])


@inlined
def _nearest(clusters: Clusters, values: Vector, cluster: int, best: float) -> tuple[int, float]:
    """The nearest cluster that costs less than `best`, or −1."""
    nearest, share, within = -1, clusters.share[cluster], clusters.within[cluster]
    for start in range(0, len(values), DOUBLES):
        limits = multiply_add(load(clusters.share, start) + share, best, load(clusters.open_within, start) + within)
        lanes = below(load(values, start), limits)
        while lanes:
            other = start + lowest_bit(lanes)
            lanes &= lanes - 1
            cost = _cost(clusters, values, cluster, other)
            if cost < best:
                nearest, best = other, cost
    return nearest, best


@inlined
def _merge(clusters: Clusters, rows: Rows, history: History, merges: int, rule: Rule, kept: int, gone: int) -> None:
    ours, theirs = rows.values[_row(clusters, rows, history, merges, kept)], rows.values[rows.of_cluster[gone]]
    clusters.size[kept] += clusters.size[gone]
    clusters.points[kept] += clusters.points[gone]
    pull = 0.5 if rule.halves else clusters.size[gone] / clusters.size[kept]
    if rule.ward:
        inside = (1 - pull) ** 2 * clusters.within[kept] + pull**2 * clusters.within[gone]
        clusters.within[kept], clusters.share[kept] = inside + pull * (1 - pull) * ours[gone], 0.5 / clusters.size[kept]
    for start in range(0, len(ours), DOUBLES):
        store(ours, start, combined(load(ours, start), load(theirs, start), 1 - pull, pull, rule.combine))
    history.kept[merges], history.gone[merges], history.pull[merges] = kept, gone, pull
    clusters.open_within[kept] = clusters.within[kept]
    _row(clusters, rows, history, merges + 1, kept)
    release(rows, gone)


@inlined
def _claim_rows(
    clusters: Clusters, rows: Rows, history: History, merges: int, top: int, under: int, wanted: Nearest
) -> int:
    """Claim rows for the end of the chain, and for the clusters nearest to it that have none."""
    wanted.names[0, :], wanted.costs[0, :] = -1, np.inf
    known = top if rows.of_cluster[top] >= 0 else under
    if rows.of_cluster[known] >= 0:
        values = rows.values[_row(clusters, rows, history, merges, known)]
        rows.worth[rows.of_cluster[known]] = np.inf
        for other in range(len(clusters.size)):
            if rows.of_cluster[other] < 0 and clusters.open_within[other] > -np.inf:
                offer(wanted, 0, other, _cost(clusters, values, known, other))
    elif top != under:
        offer(wanted, 0, under, -np.inf)
    offer(wanted, 0, under if known == top != under else top, -np.inf)
    claimed = points = 0
    for cluster in wanted.names[0]:
        needed = cluster in (top, under)
        if cluster >= 0 and (needed or points + clusters.points[cluster] <= POINTS_AT_ONCE):
            claim(rows, cluster)
            wanted.names[0, claimed] = cluster
            claimed, points = claimed + 1, points + clusters.points[cluster]
    for cluster in wanted.names[0, :claimed]:
        rows.worth[rows.of_cluster[cluster]] = rows.floor[0] + clusters.points[cluster]
    if rows.of_cluster[known] >= 0:
        rows.worth[rows.of_cluster[known]] = rows.floor[0] + clusters.points[known]
    return claimed
