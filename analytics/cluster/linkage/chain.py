"""The nearest-neighbour chain (Murtagh 1983), for any linkage whose merges never bring clusters closer.

The chain follows nearest neighbours until two are each other's, and merges those.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.between import Ground, Members, fill_matrix, ground_of
from analytics.cluster.linkage.clusters import (
    Clusters,
    History,
    Rule,
    combined,
    cost_of,
    first_of,
    no_history,
    record_merge,
    singletons,
    some_of,
)
from analytics.cluster.linkage.rows import Rows, claim, empty_rows, fill_rows, release, replay
from analytics.cluster.linkage.twigs import lists_of_clusters, lists_of_points, merge_twigs
from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.nearest import Nearest, no_nearest, offer
from analytics.engine.tiles import GIVEN
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

# One row alone would cost a whole reading of the table, so those likely to be needed next come with it.
POINTS_AT_ONCE = 24
FEWEST_ROWS = 2 * POINTS_AT_ONCE
# Lists of clusters cost a reading of all pairs. They are made again while they leave at most this share.
MOST_LEFT = 0.95


class Chain(NamedTuple):
    clusters: Indices
    # What each cost from the one before it.
    links: Vector
    # Each cluster's `within`, but −∞ once it is merged away or on the chain, so that no search finds it.
    open_within: Vector
    length_and_merges: Indices


def merges_by_chain(points: Matrix, form: int, weights: Vector, rule: Rule, memory: int, journal: Journal) -> Matrix:
    """`memory` bounds the bytes of the cached rows. While they would not all fit, lists make the clusters fewer."""
    count, every = len(points), np.arange(len(points))
    clusters, members = some_of(singletons(weights, rule), every), Members(every, every, np.ones(count))
    made: list[Matrix] = []
    done, listing = 0.0, form != GIVEN
    while listing:
        with journal.part(done, done := done + 0.3 * (0.9 - done)):
            if made:
                lists = lists_of_clusters(ground_of(points, form, members), clusters, rule, journal.advance)
            else:
                lists = lists_of_points(points, form, rule, journal.advance)
        history, merged = merge_twigs(points, form, members, lists, clusters, rule)
        made.append(_by_points(history, members))
        members, heads = _smallest_first(merged, clusters)
        listing = (len(made) == 1 or len(heads) <= MOST_LEFT * count) and len(heads) > _rows_that_fit(
            len(heads), memory
        )
        count, clusters = len(heads), some_of(clusters, heads)
    with journal.part(done, 1):
        history = _merge_the_rest(ground_of(points, form, members), clusters, rule, memory, journal)
    merges = np.vstack([*made, _by_points(history, members)])
    return merges[np.argsort(merges[:, 2], kind="stable")]


def _by_points(history: History, members: Members) -> Matrix:
    heads = members.points[members.starts()[:-1]]
    return np.column_stack([heads[history.kept], heads[history.gone], history.height])


def _smallest_first(members: Members, clusters: Clusters) -> tuple[Members, Indices]:
    """Number the living clusters by their points, and give their former numbers too."""
    heads = np.unique(members.rows)
    heads = heads[np.argsort(clusters.points[heads], kind="stable")]
    numbers = np.empty(len(clusters.points), dtype=np.intp)
    numbers[heads] = np.arange(len(heads))
    order = np.argsort(numbers[members.rows], kind="stable")
    return Members(members.points[order], numbers[members.rows[order]], members.parts[order]), heads


def _rows_that_fit(count: int, memory: int) -> int:
    return min(count, max(FEWEST_ROWS, memory // (8 * count)))


def _merge_the_rest(ground: Ground, clusters: Clusters, rule: Rule, memory: int, journal: Journal) -> History:
    count = int(ground.members.rows[-1]) + 1
    rows, history = empty_rows(count, _rows_that_fit(count, memory)), no_history(count - 1)
    if len(rows.owner) == count:
        rows.owner[:] = rows.of_cluster[:] = np.arange(count)
        with journal.part(0, 0.7):
            fill_matrix(rows.values, ground, rule, journal.advance)
    open_within = np.where(np.arange(len(clusters.within)) < count, clusters.within, -np.inf)
    chain = Chain(np.zeros(count, dtype=np.intp), np.full(count, np.inf), open_within, np.zeros(2, dtype=np.intp))
    wanted = no_nearest(1, POINTS_AT_ONCE)
    while claimed := _follow(chain, clusters, rows, history, rule, wanted):
        merges = int(chain.length_and_merges[1])
        fill_rows(rows, wanted.names[0, :claimed], ground, first_of(history, merges), rule)
        journal.advance(merges / count)
    return history


@kernel
def _follow(chain: Chain, clusters: Clusters, rows: Rows, history: History, rule: Rule, wanted: Nearest) -> int:
    """Go on until the tree is done, giving 0, or rows are needed, giving how many of `wanted` have claimed one."""
    length, merges = chain.length_and_merges[0], chain.length_and_merges[1]
    while merges < len(history.kept):
        if length == 0:
            length, chain.open_within[chain.clusters[0]] = 1, -np.inf  # the last merge is still at the chain's foot
        top, under = chain.clusters[length - 1], chain.clusters[max(length - 2, 0)]
        for cluster in (top, under):
            if rows.of_cluster[cluster] >= 0:
                _use(clusters, rows, history, merges, rule, cluster)
        if rows.of_cluster[top] < 0 or rows.of_cluster[under] < 0:
            chain.length_and_merges[0], chain.length_and_merges[1] = length, merges
            return _claim_rows(chain, clusters, rows, top, under, wanted)
        theirs, ours = rows.values[rows.of_cluster[top]], rows.values[rows.of_cluster[under]]
        nearest, cost = _nearest(chain, clusters, theirs, top, chain.links[length - 1])
        if nearest >= 0:
            chain.clusters[length], chain.links[length], chain.open_within[nearest] = nearest, cost, -np.inf
            length += 1
            continue
        pull = record_merge(clusters, history, merges, rule, under, top, ours[top])
        for start in range(0, len(ours), DOUBLES):
            store(ours, start, combined(load(ours, start), load(theirs, start), 1 - pull, pull, rule))
        length, merges, chain.open_within[under] = length - 2, merges + 1, clusters.within[under]
        _use(clusters, rows, history, merges, rule, under)
        release(rows, top)
    return 0


@inlined
def _use(clusters: Clusters, rows: Rows, history: History, merges: int, rule: Rule, cluster: int) -> None:
    row = rows.of_cluster[cluster]
    replay(rows.values[row], history, rows.merges_seen[row], merges, rule)
    rows.merges_seen[row], rows.worth[row] = merges, rows.floor[0] + clusters.points[cluster]


@inlined
def _nearest(chain: Chain, clusters: Clusters, values: Vector, cluster: int, best: float) -> tuple[int, float]:
    """The nearest cluster that costs less than `best`, or −1."""
    nearest, share, within = -1, clusters.share[cluster], clusters.within[cluster]
    for start in range(0, len(values), DOUBLES):
        limits = multiply_add(load(clusters.share, start) + share, best, load(chain.open_within, start) + within)
        lanes = below(load(values, start), limits)
        while lanes:
            other = start + lowest_bit(lanes)
            lanes &= lanes - 1
            cost = cost_of(clusters, cluster, other, values[other])
            if cost < best:
                nearest, best = other, cost
    return nearest, best


@inlined
def _claim_rows(chain: Chain, clusters: Clusters, rows: Rows, top: int, under: int, wanted: Nearest) -> int:
    """Claim rows for the end of the chain, and for the clusters nearest to it that have none."""
    wanted.names[0, :], wanted.costs[0, :] = -1, np.inf
    for end in (top, under):
        row = rows.of_cluster[end]
        if row < 0 and end != wanted.names[0, 0]:
            offer(wanted, 0, end, -np.inf)
        elif row >= 0:
            rows.worth[row] = np.inf
            for other in range(len(rows.of_cluster)):
                if rows.of_cluster[other] < 0 and chain.open_within[other] > -np.inf:
                    offer(wanted, 0, other, cost_of(clusters, end, other, rows.values[row, other]))
    claimed = points = 0
    for cluster in wanted.names[0]:
        if cluster in (top, under) or (cluster >= 0 and points + clusters.points[cluster] <= POINTS_AT_ONCE):
            claim(rows, cluster)
            wanted.names[0, claimed] = cluster
            claimed, points = claimed + 1, points + clusters.points[cluster]
    for cluster in wanted.names[0, :claimed]:
        rows.worth[rows.of_cluster[cluster]] = rows.floor[0] + clusters.points[cluster]
    return claimed
