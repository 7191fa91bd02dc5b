"""Linkages in which a cluster is its centre: Ward, centroid and median, and average and McQuitty on squared distances.

Always the cheapest pair is merged. A cluster lists its nearest others once, when it is made. The cost between two
clusters never changes while both live, and any later cluster lists its own, so the cheapest pair is always at the head
of some list. Memory grows with the table, not with its square.
"""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES
from analytics.engine.nearest import Costs, Nearest, costs_of, find_nearest, no_nearest, search_one
from analytics.engine.screen import Screen, round_row, screen_of
from analytics.engine.space import near_origin
from analytics.engine.tiles import one_pair
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector
from analytics.threads import spans

LISTED = 8
MERGES_PER_REPORT = 512


class Rule(NamedTuple):
    """`ward` weighs a pair by its sizes, `spread` adds the clusters' scatter, and `halves` ignores sizes in a merge."""

    ward: bool = False
    spread: bool = False
    halves: bool = False


class Forest(NamedTuple):
    """A cluster is named by its node in the tree. The living ones fill the first positions of the screen."""

    position: Indices
    size: Vector
    member: Indices
    # How much of each list has been found dead, and a tournament over the cost at the head of each.
    passed: Indices
    heads: Vector
    winners: Indices


def merges_by_centres(points: Matrix, weights: Vector, rule: Rule, journal: Journal) -> Matrix:
    count, nodes = len(points), 2 * len(points)
    screen = screen_of(near_origin(points))
    costs = costs_of(screen, 0.5 / weights if rule.ward else None)
    found = no_nearest(nodes, LISTED)
    with journal.part(0, 0.15):
        find_nearest(screen, costs, np.arange(count), found, earlier_only=True, advance=journal.advance)
    forest = Forest(
        np.arange(nodes),
        np.concatenate([weights, weights]),
        np.arange(nodes),
        np.zeros(nodes, dtype=np.intp),
        np.full(nodes, np.inf),
        # Until a match is played, it is won by the one node that is never made.
        np.concatenate([np.full(nodes, nodes - 1), np.arange(nodes)]),
    )
    merges = np.empty((count - 1, 3))
    for steps in spans(count - 1, MERGES_PER_REPORT):
        _merge_cheapest(screen, costs, found, forest, rule, merges, steps.start, steps.stop)
        journal.advance(1 - 0.85 * (1 - steps.stop / count) ** 2)
    return merges


@kernel
def _merge_cheapest(
    screen: Screen, costs: Costs, found: Nearest, forest: Forest, rule: Rule, merges: Matrix, start: int, stop: int
) -> None:
    count, backwards = len(screen.exact), False
    for point in range(count if start == 0 else 0):
        _set_head(forest, point, found.costs[point, 0])
    step = start
    while step < stop:
        node = forest.winners[1]
        place = forest.passed[node]
        partner = found.names[node, place] if place < LISTED else -1
        if partner >= 0 and forest.position[partner] >= 0:
            merges[step, 0], merges[step, 1], merges[step, 2] = (
                forest.member[node],
                forest.member[partner],
                forest.heads[node],
            )
            _merge(screen, costs, forest, rule, node, partner, count + step, count - step - 1)
            node = count + step
            step += 1
        elif partner >= 0:
            # A list that runs out keeps its last cost as a bound, and is made anew only if that comes up.
            forest.passed[node] += 1
            _set_head(forest, node, found.costs[node, min(place + 1, LISTED - 1)])
            continue
        backwards = not backwards
        search_one(screen, costs, forest.position[node], count - step, found, node, backwards)
        forest.passed[node] = 0
        _set_head(forest, node, found.costs[node, 0])


@inlined
def _set_head(forest: Forest, node: int, cost: float) -> None:
    forest.heads[node] = cost
    match = (len(forest.heads) + node) // 2
    while match:
        left, right = forest.winners[2 * match], forest.winners[2 * match + 1]
        forest.winners[match] = left if forest.heads[left] <= forest.heads[right] else right
        match //= 2


@inlined
def _merge(
    screen: Screen, costs: Costs, forest: Forest, rule: Rule, left: int, right: int, node: int, last: int
) -> None:
    """The new cluster takes the lower of the two positions, and the last cluster fills the other."""
    a, b = min(forest.position[left], forest.position[right]), max(forest.position[left], forest.position[right])
    size = forest.size[node] = forest.size[left] + forest.size[right]
    pull = 0.5 if rule.halves else forest.size[costs.names[b]] / size
    if rule.spread:
        between = pull * (1 - pull) * one_pair(screen.exact, a, screen.exact, b, False)
        costs.extra[a] = (1 - pull) * costs.extra[a] + pull * costs.extra[b] + between
    if rule.ward:
        costs.share[a] = 0.5 / size
    for coordinate in range(screen.exact.shape[1]):
        screen.exact[a, coordinate] += pull * (screen.exact[b, coordinate] - screen.exact[a, coordinate])
        screen.exact[b, coordinate] = screen.exact[last, coordinate]
    costs.names[a], costs.names[b] = node, costs.names[last]
    costs.share[b], costs.extra[b] = costs.share[last], costs.extra[last]
    for position in (a, b):
        forest.position[costs.names[position]] = position
        round_row(screen, position)
        costs.share_lanes[position], costs.extra_lanes[position] = (
            costs.share[position],
            costs.extra[position] * screen.unit,
        )
        for coordinate in range(screen.exact.shape[1]):
            screen.panels[position // SINGLES, coordinate, position % SINGLES] = screen.rows[position, coordinate]
    forest.member[node] = forest.member[left]
    for gone in (left, right):
        forest.position[gone] = -1
        _set_head(forest, gone, np.inf)
