"""The state of a linkage that is defined on the distances between members, and what a merge does to it.

Between two clusters it takes a weighted mean of those distances, or the largest, or the smallest. A cluster is known
by one of its points.
"""

from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined
from analytics.engine.lanes import DOUBLES, if_below, multiply_add
from analytics.table import Indices, Vector

MEAN, LARGEST, SMALLEST = range(3)


class Rule(NamedTuple):
    """`ward` compares the mean between two clusters with the means within them, on `squared` distances for ward.D2."""

    combine: int
    ward: bool = False
    squared: bool = False
    halves: bool = False


class Clusters(NamedTuple):
    """`size` counts identical rows too, and `points` does not. `within` is half of Ward's mean inside a cluster."""

    size: Vector
    points: Indices
    height: Vector
    share: Vector
    within: Vector


class History(NamedTuple):
    """Each merge: the cluster that lives on, the one that joined it, the latter's part in a mean, and the height."""

    kept: Indices
    gone: Indices
    pull: Vector
    height: Vector


def singletons(weights: Vector, rule: Rule) -> Clusters:
    count = len(weights)
    shares = 0.5 / weights if rule.ward else np.full(count, 0.5)
    return Clusters(weights.copy(), np.ones(count, dtype=np.intp), np.zeros(count), shares, np.zeros(count))


def no_history(merges: int) -> History:
    return History(np.empty(merges, dtype=np.intp), np.empty(merges, dtype=np.intp), np.empty(merges), np.empty(merges))


def some_of(clusters: Clusters, which: Indices) -> Clusters:
    """Padded, so that kernels can load whole lanes."""
    which = np.concatenate([which, np.full(DOUBLES, which[-1])])
    return Clusters._make(column[which] for column in clusters)


def first_of(history: History, merges: int) -> History:
    return History._make(column[:merges] for column in history)


@inlined
def combined(left: Any, right: Any, left_part: Any, right_part: Any, rule: Rule) -> Any:
    if rule.combine == MEAN:
        return multiply_add(right, right_part, left * left_part)
    return if_below(left, right, right, left) if rule.combine == LARGEST else if_below(left, right, left, right)


@inlined
def cost_of(clusters: Clusters, a: int, b: int, between: float) -> float:
    return (between - (clusters.within[a] + clusters.within[b])) / (clusters.share[a] + clusters.share[b])


@inlined
def record_merge(
    clusters: Clusters, history: History, step: int, rule: Rule, kept: int, gone: int, between: float
) -> float:
    """Merge two clusters, and give the part that `gone` has in the new one's means."""
    # Rounding must not put a merge below those that it builds on.
    height = max(cost_of(clusters, kept, gone, between), clusters.height[kept], clusters.height[gone])
    clusters.size[kept] += clusters.size[gone]
    clusters.points[kept] += clusters.points[gone]
    clusters.height[kept], clusters.points[gone] = height, 0
    pull = 0.5 if rule.halves else clusters.size[gone] / clusters.size[kept]
    if rule.ward:
        inside = (1 - pull) ** 2 * clusters.within[kept] + pull**2 * clusters.within[gone]
        clusters.within[kept], clusters.share[kept] = inside + pull * (1 - pull) * between, 0.5 / clusters.size[kept]
    history.kept[step], history.gone[step], history.pull[step], history.height[step] = kept, gone, pull, height
    return pull
