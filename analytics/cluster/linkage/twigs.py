"""The lowest merges, as far as each point's list of nearest neighbours proves them.

A point that is on none of a cluster's lists lies beyond the end of each, which bounds the cost of every cluster made
of such points. A listed cluster that beats this bound is therefore the nearest of all, and two clusters that are each
other's nearest merge in the true tree. What is left for a matrix is a fraction of the points.
"""

from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.clusters import MEAN, Clusters, History, Rule, cost_of, record_merge
from analytics.engine.compiled import inlined, kernel
from analytics.engine.nearest import Nearest, costs_of, find_nearest, no_nearest
from analytics.engine.screen import screen_of
from analytics.engine.tiles import EUCLIDEAN, MANHATTAN, one_pair
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

LISTED = 32
# Two clusters are compared member by member, which pays only while they are small.
MOST_POINTS = 64
MOST_ROUNDS = 200
UNKNOWN, UNPROVEN = -2, -1


class Twigs(NamedTuple):
    """By point: its cluster, the next member (or −1), and its part in the cluster's means."""

    cluster: Indices
    next_member: Indices
    part: Vector
    # By cluster: its nearest, and what lies between them.
    nearest: Indices
    between: Vector
    # Scratch for one search: the listed clusters, and by how much the lists put each under the bound.
    listed: Indices
    saving: Vector


def merge_twigs(points: Matrix, form: int, clusters: Clusters, history: History, rule: Rule, journal: Journal) -> int:
    """Make every merge that the lists prove, and say how many there were."""
    count, screen = len(points), screen_of(points, manhattan=form == MANHATTAN)
    found = no_nearest(count, min(LISTED, count - 1))
    find_nearest(screen, costs_of(screen), np.arange(count), found, advance=journal.advance)
    by_cluster = np.full(count, UNKNOWN), np.zeros(count), np.empty(count, dtype=np.intp), np.full(count, -1.0)
    twigs = Twigs(np.arange(count), np.full(count, -1), np.ones(count), *by_cluster)
    return _merge_in_rounds(points, form, found, twigs, clusters, history, rule)


@kernel
def _merge_in_rounds(
    points: Matrix, form: int, found: Nearest, twigs: Twigs, clusters: Clusters, history: History, rule: Rule
) -> int:
    for point in range(len(points)):
        for place in range(found.costs.shape[1]):
            found.costs[point, place] = _from_sum(found.costs[point, place], form, rule)
    merges = 0
    for _ in range(MOST_ROUNDS):
        before = merges
        for cluster in range(len(points)):
            if twigs.nearest[cluster] == UNKNOWN and 0 < clusters.points[cluster] <= MOST_POINTS:
                _find_nearest(points, form, found, twigs, clusters, rule, cluster)
        for kept in range(len(points)):
            gone = twigs.nearest[kept]
            if gone > kept and twigs.nearest[gone] == kept:
                _join(twigs, kept, gone, record_merge(clusters, history, merges, rule, kept, gone, twigs.between[kept]))
                merges += 1
        if merges == before:
            break
        for cluster in range(len(points)):
            if twigs.nearest[cluster] >= 0 and twigs.between[twigs.nearest[cluster]] < 0:
                twigs.nearest[cluster] = UNKNOWN
        for step in range(before, merges):
            twigs.between[history.kept[step]] = 0
    return merges


@inlined
def _from_sum(total: float, form: int, rule: Rule) -> float:
    if form == EUCLIDEAN:
        return total if rule.squared else np.sqrt(total)
    return total * total if rule.squared else total


@inlined
def _find_nearest(
    points: Matrix, form: int, found: Nearest, twigs: Twigs, clusters: Clusters, rule: Rule, cluster: int
) -> None:
    bound, listed, member = 0.0, 0, cluster
    while member >= 0:
        end = found.costs[member, found.costs.shape[1] - 1]
        bound = bound + twigs.part[member] * end if rule.combine == MEAN else max(bound, end)
        for place in range(found.costs.shape[1]):
            point = found.names[member, place]
            other = twigs.cluster[point]
            if twigs.saving[other] < 0:
                twigs.listed[listed], twigs.saving[other], listed = other, 0.0, listed + 1
            twigs.saving[other] += twigs.part[member] * twigs.part[point] * (end - found.costs[member, place])
        member = twigs.next_member[member]
    # No cluster costs less than the cheapest of its points would alone, and no point has a larger share than 0.5.
    best, twigs.nearest[cluster] = (bound - clusters.within[cluster]) / (clusters.share[cluster] + 0.5), UNPROVEN
    for other in twigs.listed[:listed]:
        least = bound - twigs.saving[other] if rule.combine == MEAN else 0.0
        twigs.saving[other] = -1.0
        if other != cluster and cost_of(clusters, cluster, other, least) < best:
            between = _between(points, form, twigs, rule, cluster, other, best)
            if cost_of(clusters, cluster, other, between) < best:
                best, twigs.nearest[cluster] = cost_of(clusters, cluster, other, between), other
                twigs.between[cluster] = between


@inlined
def _between(points: Matrix, form: int, twigs: Twigs, rule: Rule, ours: int, theirs: int, enough: float) -> float:
    """The mean over all pairs of members; or the largest, as soon as it is known to reach `enough`."""
    between = 0.0
    while ours >= 0:
        other = theirs
        while other >= 0:
            distance = _from_sum(one_pair(points, ours, points, other, form == MANHATTAN), form, rule)
            if rule.combine == MEAN:
                between += twigs.part[ours] * twigs.part[other] * distance
            elif distance >= enough:
                return distance
            else:
                between = max(between, distance)
            other = twigs.next_member[other]
        ours = twigs.next_member[ours]
    return between


@inlined
def _join(twigs: Twigs, kept: int, gone: int, pull: float) -> None:
    member = last = kept
    while member >= 0:
        twigs.part[member] *= 1 - pull
        last, member = member, twigs.next_member[member]
    twigs.next_member[last] = member = gone
    while member >= 0:
        twigs.part[member], twigs.cluster[member] = twigs.part[member] * pull, kept
        member = twigs.next_member[member]
    # A negative mark tells those whose nearest was one of these two to look again.
    twigs.nearest[kept], twigs.nearest[gone], twigs.between[kept], twigs.between[gone] = UNKNOWN, UNPROVEN, -1.0, -1.0
