"""Linkages in which a cluster is its centre: Ward, centroid and median, and average and McQuitty on squared distances.

Always the cheapest pair is merged. A cluster lists its nearest among those that are older. The cost between two
clusters never changes while both live, so the cheapest pair is always at the head of some list. Memory grows with the
table, not with its square.

Where a merge never brings clusters closer, the lists of its two halves bound the new cluster's costs. Its own list can
then wait until such a bound comes up, and all that are waiting are made in one reading of the table.
"""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES
from analytics.engine.nearest import (
    Costs,
    Nearest,
    Search,
    costs_of,
    find_nearest,
    no_nearest,
    search_for,
    search_one,
    search_rows,
)
from analytics.engine.screen import Screen, round_row, screen_of
from analytics.engine.space import near_origin
from analytics.engine.tiles import one_pair
from analytics.journal import Journal
from analytics.table import Indices, Matrix, Vector

LISTED = 6
MERGES_PER_REPORT = 512
# Coordinates to compare, below which a batch of lists is not worth handing to threads.
LITTLE_WORK = 10_000_000
# Gaps are closed after one merge for this many living clusters.
LIVING_PER_MERGE = 12


class Rule(NamedTuple):
    """`ward` weighs a pair by its sizes, `spread` adds the clusters' scatter, and `halves` ignores sizes in a merge."""

    ward: bool = False
    spread: bool = False
    halves: bool = False


class Forest(NamedTuple):
    """A cluster is named by its node in the tree. The screen holds them by age, with gaps where some have ended."""

    position: Indices
    size: Vector
    member: Indices
    # How much of each list has been found dead, and a tournament over the cost at the head of each.
    passed: Indices
    heads: Vector
    winners: Indices
    # The clusters that wait for a list, and by node the merge that ended it.
    waiting: Indices
    ended: Indices
    # The merges made, how many of those all lists take account of, the clusters waiting, and the positions used.
    tally: Indices


def merges_by_centres(points: Matrix, weights: Vector, rule: Rule, journal: Journal) -> Matrix:
    count, nodes = len(points), 2 * len(points)
    with_spare = np.arange(count + count // LIVING_PER_MERGE + 1) % count
    screen = screen_of(near_origin(points[with_spare]))
    costs = costs_of(screen, 0.5 / weights[with_spare] if rule.ward else None)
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
        np.empty(nodes, dtype=np.intp),
        np.full(nodes, nodes),
        np.array([0, 0, 0, count]),
    )
    merges = np.empty((count - 1, 3))
    listed, search = np.arange(count), search_for(found)
    while (made := int(forest.tally[0])) < count - 1:
        journal.advance(1 - 0.85 * (1 - made / count) ** 2)
        wanted = _merge_cheapest(screen, costs, found, forest, rule, merges, listed, search)
        listed = forest.waiting[:wanted].copy()
        find_nearest(screen, costs, listed, found, earlier_only=True)
    return merges


@kernel
def _merge_cheapest(
    screen: Screen,
    costs: Costs,
    found: Nearest,
    forest: Forest,
    rule: Rule,
    merges: Matrix,
    listed: Indices,
    search: Search,
) -> int:
    """Take up the lists just made, and merge for a while. Gives how many positions in `waiting` need lists now."""
    _take_up(forest, found, costs, listed)
    count = len(merges) + 1
    step, settled, waiting, used = forest.tally[0], forest.tally[1], forest.tally[2], forest.tally[3]
    stop, wanted = min(step + MERGES_PER_REPORT, count - 1), 0
    while step < stop:
        node = forest.winners[1]
        place = forest.passed[node]
        partner = found.names[node, place] if place < LISTED else -1
        if partner >= 0 and forest.position[partner] >= 0:
            merges[step, 0], merges[step, 1] = forest.member[node], forest.member[partner]
            merges[step, 2] = forest.heads[node]
            bound = min(_beyond(forest, found, node, partner, settled), _beyond(forest, found, partner, node, settled))
            if used - (count - step) > 2 * ((count - step) // LIVING_PER_MERGE):
                used = _close_gaps(screen, costs, forest, used)
            _merge(screen, costs, forest, rule, node, partner, count + step, used)
            forest.ended[node] = forest.ended[partner] = step
            node, place, step, used = count + step, LISTED, step + 1, used + 1
            found.costs[node, LISTED - 1] = bound if rule.ward or rule.spread else -np.inf
        elif partner >= 0 and forest.ended[partner] < settled:
            place = _next_place(forest, found, node, -1, settled)
        else:
            wanted, settled, waiting = _positions_of_waiting(forest, waiting), step, 0
            if wanted == 1:
                search_one(screen, costs, forest.waiting[0], found, search, step % 2 == 0)
            elif wanted * used * len(screen.centre) < LITTLE_WORK:
                search_rows(screen, costs, forest.waiting[:wanted], found, True, search)
            else:
                break
            _take_up(forest, found, costs, forest.waiting[:wanted])
            wanted = 0
            continue
        _move_on(forest, found, node, place)
        if place == LISTED:
            forest.waiting[waiting], waiting = node, waiting + 1
    forest.tally[0], forest.tally[1], forest.tally[2], forest.tally[3] = step, settled, waiting, used
    return wanted


@inlined
def _next_place(forest: Forest, found: Nearest, node: int, partner: int, settled: int) -> int:
    """The first place on a list that holds neither `partner` nor a cluster whose heir has a list of its own."""
    for place in range(forest.passed[node], LISTED):
        other = found.names[node, place]
        if other < 0 or (other != partner and forest.ended[other] >= settled):
            return place
    return LISTED


@inlined
def _beyond(forest: Forest, found: Nearest, node: int, partner: int, settled: int) -> float:
    """The least that any other pair on this list's account can cost."""
    return found.costs[node, min(_next_place(forest, found, node, partner, settled), LISTED - 1)]


@inlined
def _move_on(forest: Forest, found: Nearest, node: int, place: int) -> None:
    """A list that runs out keeps its last cost as a bound."""
    forest.passed[node] = place
    _set_head(forest, node, found.costs[node, min(place, LISTED - 1)])


@inlined
def _positions_of_waiting(forest: Forest, waiting: int) -> int:
    """Turn the living ones into their positions, in rising order, and count them."""
    kept = 0
    for node in forest.waiting[:waiting]:
        position, place = forest.position[node], kept
        if position >= 0:
            while place and forest.waiting[place - 1] > position:
                forest.waiting[place] = forest.waiting[place - 1]
                place -= 1
            forest.waiting[place], kept = position, kept + 1
    return kept


@inlined
def _take_up(forest: Forest, found: Nearest, costs: Costs, positions: Indices) -> None:
    for position in positions:
        _move_on(forest, found, costs.names[position], 0)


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
    screen: Screen, costs: Costs, forest: Forest, rule: Rule, left: int, right: int, node: int, new: int
) -> None:
    a, b = forest.position[left], forest.position[right]
    size = forest.size[node] = forest.size[left] + forest.size[right]
    pull = 0.5 if rule.halves else forest.size[right] / size
    if rule.spread:
        between = pull * (1 - pull) * one_pair(screen.exact, a, screen.exact, b, False)
        costs.extra[new] = (1 - pull) * costs.extra[a] + pull * costs.extra[b] + between
    if rule.ward:
        costs.share[new] = 0.5 / size
    for coordinate in range(screen.exact.shape[1]):
        start = screen.exact[a, coordinate]
        screen.exact[new, coordinate] = start + pull * (screen.exact[b, coordinate] - start)
    _settle(screen, costs, forest, node, new)
    forest.member[node] = forest.member[left]
    for gone in (left, right):
        costs.extra_lanes[forest.position[gone]], forest.position[gone] = np.inf, -1
        _set_head(forest, gone, np.inf)


@inlined
def _close_gaps(screen: Screen, costs: Costs, forest: Forest, used: int) -> int:
    new = 0
    for old in range(used):
        if forest.position[costs.names[old]] >= 0:
            costs.share[new], costs.extra[new] = costs.share[old], costs.extra[old]
            source, target = screen.exact[old], screen.exact[new]
            for coordinate in range(len(source)):
                target[coordinate] = source[coordinate]
            _settle(screen, costs, forest, costs.names[old], new)
            new += 1
    return new


@inlined
def _settle(screen: Screen, costs: Costs, forest: Forest, node: int, position: int) -> None:
    """Let searches find the cluster whose centre has been put at this position."""
    forest.position[node], costs.names[position] = position, node
    costs.share_lanes[position] = costs.share[position]
    costs.extra_lanes[position] = costs.extra[position] * screen.unit
    round_row(screen, position)
    panel, lane, row = screen.panels[position // SINGLES], np.uintp(position % SINGLES), screen.rows[position]
    for coordinate in range(len(row)):
        panel[coordinate, lane] = row[coordinate]
