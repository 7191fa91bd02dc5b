"""The nearest-neighbour chain (Murtagh 1983), for any linkage whose merges never bring clusters closer.

The chain follows nearest neighbours until two are each other's, and merges those.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.clusters import Clusters, History, Rule, cost_of, no_history, record_merge, singletons
from analytics.cluster.linkage.rows import Ground, Rows, claim, combined, empty_rows, fill_rows, release, replay
from analytics.cluster.linkage.twigs import merge_twigs
from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.nearest import Nearest, no_nearest, offer
from analytics.engine.tiles import GIVEN, packed
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

# One row alone would cost a whole reading of the table, so those likely to be needed next come with it.
POINTS_AT_ONCE = 24
FEWEST_ROWS = 2 * POINTS_AT_ONCE


class Chain(NamedTuple):
    clusters: Indices
    # What each cost from the one before it.
    links: Vector
    # Each cluster's `within`, but −∞ once it is merged away or on the chain, so that no search finds it.
    open_within: Vector
    length_and_merges: Indices


def merges_by_chain(points: Matrix, form: int, weights: Vector, rule: Rule, memory: int, journal: Journal) -> Matrix:
    """`memory` bounds the bytes of the cached rows."""
    clusters, twigs = singletons(weights, rule), no_history(len(points) - 1)
    with journal.part(0, 0.3):
        twigs = _first(twigs, 0 if form == GIVEN else merge_twigs(points, form, clusters, twigs, rule, journal))
    heads = np.flatnonzero(clusters.points)
    left = Clusters._make(np.pad(column[heads], (0, DOUBLES), mode="edge") for column in clusters)
    with journal.part(0.3, 1):
        rest = _merge_the_rest(Ground(points, packed(points), form, twigs, heads), left, rule, memory, journal)
    rest = rest._replace(kept=heads[rest.kept], gone=heads[rest.gone])
    merges = np.vstack([np.column_stack([part.kept, part.gone, part.height]) for part in (twigs, rest)])
    return merges[np.argsort(merges[:, 2], kind="stable")]


def _merge_the_rest(ground: Ground, clusters: Clusters, rule: Rule, memory: int, journal: Journal) -> History:
    count = len(ground.heads)
    rows, history = empty_rows(count, min(count, max(FEWEST_ROWS, memory // (8 * count)))), no_history(count - 1)
    if len(rows.owner) == count:
        rows.owner[:] = rows.of_cluster[:] = np.arange(count)
        with journal.part(0, 0.7):
            fill_rows(rows, rows.owner, ground, _first(history, 0), rule, journal.advance)
    open_within = np.where(np.arange(len(clusters.within)) < count, clusters.within, -np.inf)
    chain = Chain(np.zeros(count, dtype=np.intp), np.full(count, np.inf), open_within, np.zeros(2, dtype=np.intp))
    wanted = no_nearest(1, POINTS_AT_ONCE)
    while claimed := _follow(chain, clusters, rows, history, rule, wanted):
        merges = int(chain.length_and_merges[1])
        fill_rows(rows, wanted.names[0, :claimed], ground, _first(history, merges), rule, None)
        journal.advance(merges / count)
    return history


def _first(history: History, merges: int) -> History:
    return History._make(column[:merges] for column in history)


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
