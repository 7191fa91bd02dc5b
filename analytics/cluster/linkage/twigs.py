"""The lowest merges, as far as each cluster's list of nearest neighbours proves them.

The clusters that were listed are called units here; at first they are the points. A unit that is on none of a cluster's
lists lies beyond the end of each, which bounds the cost of every cluster made of such units. A listed cluster that
beats this bound is therefore the nearest of all, and two clusters that are each other's nearest merge in the true tree.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analytics.cluster.linkage.between import Ground, Members, nearest_clusters
from analytics.cluster.linkage.clusters import (
    MEAN,
    Clusters,
    History,
    Rule,
    cost_of,
    first_of,
    no_history,
    record_merge,
)
from analytics.engine.compiled import inlined, kernel
from analytics.engine.nearest import costs_of, find_nearest, no_nearest
from analytics.engine.screen import screen_of
from analytics.engine.tiles import EUCLIDEAN, MANHATTAN, one_pair
from analytics.table import Indices, Matrix, Vector

LISTED_POINTS, LISTED_CLUSTERS = 32, 64
# Two clusters are compared point by point, which pays only while they hold no more than this many average units.
MOST_UNITS = 64
MOST_ROUNDS = 200
UNKNOWN, UNPROVEN = -2, -1


class Lists(NamedTuple):
    """Between a unit and any other lies at least its `base`, plus its `slope` times the other's share, plus the other's
    `within`. Those in `names` are the exception, and fall short of that by `short`.
    """

    names: Indices
    short: Matrix
    base: Vector
    slope: Vector


class Units(NamedTuple):
    """The points, and where each unit starts among the `members`."""

    points: Matrix
    form: int
    members: Members
    starts: Indices


class Twigs(NamedTuple):
    """By unit: its cluster, the next unit of that (or −1), and its part in the cluster's means."""

    cluster: Indices
    next_unit: Indices
    part: Vector
    # By cluster: the means of its units' `share` and `within`, its nearest, and what lies between them.
    share: Vector
    within: Vector
    nearest: Indices
    between: Vector
    # Scratch for one search: the listed clusters, and by how much the lists put each under the bound.
    listed: Indices
    saving: Vector


def lists_of_points(points: Matrix, form: int, rule: Rule, advance: Callable[[float], None]) -> Lists:
    count, screen = len(points), screen_of(points, manhattan=form == MANHATTAN)
    found = no_nearest(count, min(LISTED_POINTS, count - 1))
    find_nearest(screen, costs_of(screen), np.arange(count), found, advance=advance)
    _from_sums(found.costs, form, rule)
    ends = found.costs[:, -1].copy()
    return Lists(found.names, ends[:, None] - found.costs, ends, np.zeros(count))


def lists_of_clusters(ground: Ground, clusters: Clusters, rule: Rule, advance: Callable[[float], None]) -> Lists:
    names, costs = nearest_clusters(ground, clusters, rule, LISTED_CLUSTERS, advance)
    ends, share, within = costs[:, -1].copy(), clusters.share[: len(names)], clusters.within[: len(names)]
    short = (ends[:, None] - costs) * (share[:, None] + share[names])
    if rule.ward:
        return Lists(names, short, ends * share + within, ends)
    return Lists(names, short, ends, np.zeros(len(ends)))


def merge_twigs(
    points: Matrix, form: int, members: Members, lists: Lists, clusters: Clusters, rule: Rule
) -> tuple[History, Members]:
    """Make every merge that the lists prove. Gives those, and the members of the clusters that are left."""
    count = len(lists.names)
    twigs = Twigs(
        cluster=np.arange(count),
        next_unit=np.full(count, -1),
        part=np.ones(count),
        share=clusters.share.copy(),
        within=clusters.within.copy(),
        nearest=np.full(count, UNKNOWN),
        between=np.zeros(count),
        listed=np.empty(count, dtype=np.intp),
        saving=np.full(count, -1.0),
    )
    history = no_history(count - 1)
    merges = _merge_in_rounds(Units(points, form, members, members.starts()), lists, twigs, clusters, history, rule)
    merged = Members(members.points, twigs.cluster[members.rows], twigs.part[members.rows] * members.parts)
    return first_of(history, merges), merged


@kernel
def _from_sums(sums: Matrix, form: int, rule: Rule) -> None:
    for point in range(len(sums)):
        for place in range(sums.shape[1]):
            sums[point, place] = _from_sum(sums[point, place], form, rule)


@kernel
def _merge_in_rounds(units: Units, lists: Lists, twigs: Twigs, clusters: Clusters, history: History, rule: Rule) -> int:
    count, merges = len(lists.names), 0
    most_points = MOST_UNITS * len(units.points) // count
    for _ in range(MOST_ROUNDS):
        before = merges
        for cluster in range(count):
            if twigs.nearest[cluster] == UNKNOWN and 0 < clusters.points[cluster] <= most_points:
                _find_nearest(units, lists, twigs, clusters, rule, cluster)
        for kept in range(count):
            gone = twigs.nearest[kept]
            if gone > kept and twigs.nearest[gone] == kept:
                _join(twigs, kept, gone, record_merge(clusters, history, merges, rule, kept, gone, twigs.between[kept]))
                merges += 1
        if merges == before:
            break
        for cluster in range(count):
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
def _find_nearest(units: Units, lists: Lists, twigs: Twigs, clusters: Clusters, rule: Rule, cluster: int) -> None:
    base, slope, listed, unit = 0.0, 0.0, 0, cluster
    while unit >= 0:
        base = base + twigs.part[unit] * lists.base[unit] if rule.combine == MEAN else max(base, lists.base[unit])
        slope += twigs.part[unit] * lists.slope[unit]
        for place in range(lists.names.shape[1]):
            neighbour = lists.names[unit, place]
            other = twigs.cluster[neighbour]
            if twigs.saving[other] < 0:
                twigs.listed[listed], twigs.saving[other], listed = other, 0.0, listed + 1
            twigs.saving[other] += twigs.part[unit] * twigs.part[neighbour] * lists.short[unit, place]
        unit = twigs.next_unit[unit]
    # No cluster costs less than the cheapest of its units would alone, and a unit's share is between 0 and 0.5.
    above, share = base - clusters.within[cluster], clusters.share[cluster]
    best, twigs.nearest[cluster] = min(above / share, (above + slope / 2) / (share + 0.5)), UNPROVEN
    for other in twigs.listed[:listed]:
        least = base + slope * twigs.share[other] + twigs.within[other] - twigs.saving[other]
        twigs.saving[other] = -1.0
        if other != cluster and (rule.combine != MEAN or cost_of(clusters, cluster, other, least) < best):
            between = _between(units, twigs, rule, cluster, other, best)
            if cost_of(clusters, cluster, other, between) < best:
                best, twigs.nearest[cluster] = cost_of(clusters, cluster, other, between), other
                twigs.between[cluster] = between


@inlined
def _between(units: Units, twigs: Twigs, rule: Rule, ours: int, theirs: int, enough: float) -> float:
    """The mean over all pairs of points; or the largest, as soon as it is known to reach `enough`."""
    between, points, parts = 0.0, units.members.points, units.members.parts
    while ours >= 0:
        other = theirs
        while other >= 0:
            for a in range(units.starts[ours], units.starts[ours + 1]):
                for b in range(units.starts[other], units.starts[other + 1]):
                    total = one_pair(units.points, points[a], units.points, points[b], units.form == MANHATTAN)
                    distance = _from_sum(total, units.form, rule)
                    if rule.combine == MEAN:
                        between += twigs.part[ours] * parts[a] * twigs.part[other] * parts[b] * distance
                    elif distance >= enough:
                        return distance
                    else:
                        between = max(between, distance)
            other = twigs.next_unit[other]
        ours = twigs.next_unit[ours]
    return between


@inlined
def _join(twigs: Twigs, kept: int, gone: int, pull: float) -> None:
    unit = last = kept
    while unit >= 0:
        twigs.part[unit] *= 1 - pull
        last, unit = unit, twigs.next_unit[unit]
    twigs.next_unit[last] = unit = gone
    while unit >= 0:
        twigs.part[unit], twigs.cluster[unit] = twigs.part[unit] * pull, kept
        unit = twigs.next_unit[unit]
    twigs.share[kept] += pull * (twigs.share[gone] - twigs.share[kept])
    twigs.within[kept] += pull * (twigs.within[gone] - twigs.within[kept])
    # A negative mark tells those whose nearest was one of these two to look again.
    twigs.nearest[kept], twigs.nearest[gone], twigs.between[kept], twigs.between[gone] = UNKNOWN, UNPROVEN, -1.0, -1.0
