"""Each point's few nearest others, exactly.

A search first lists them by the most that the screen lets each cost. Only those that may cost less than the last of
that list are then measured, and not the many that were nearest for a while.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES, below, load, lowest_bit, multiply_add, store
from analytics.engine.screen import Screen, four_screened
from analytics.engine.tiles import four_rows, one_pair, one_row, padded, pieces_of
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each

ROWS_PER_BLOCK = 64
CANDIDATES_PER_PLACE = 12


class Costs(NamedTuple):
    """The cost of a pair is (sum + extra[a] + extra[b]) / (share[a] + share[b]), which covers the linkages on centres.

    The sum is of squares, or of magnitudes for Manhattan. Points of one `group` never pair. A point's entry in
    `names` is its row of `Nearest`, and what it is called there.
    """

    share: Vector
    extra: Vector
    share_lanes: np.ndarray
    extra_lanes: np.ndarray
    group: Indices
    names: Indices


class Nearest(NamedTuple):
    """Per point, by rising cost. Where there are too few, the name is −1 and the cost infinite."""

    names: Indices
    costs: Matrix


class Search(NamedTuple):
    """Scratch, by row of a block: the limit of `_passing`, and the `held` candidates with the least that each costs."""

    limits: np.ndarray
    held: Indices
    candidates: Indices
    least: Matrix
    lanes: np.ndarray


def search_for(found: Nearest) -> Search:
    shape = ROWS_PER_BLOCK, CANDIDATES_PER_PLACE * found.costs.shape[1]
    limits, lanes = np.empty((ROWS_PER_BLOCK, 2), np.float32), np.empty(SINGLES, np.float32)
    return Search(limits, np.empty(ROWS_PER_BLOCK, np.intp), np.empty(shape, np.intp), np.empty(shape), lanes)


def costs_of(screen: Screen, share: Vector | None = None) -> Costs:
    """With no shares, a cost is the plain sum."""
    count = len(screen.exact)
    share, extra = np.full(count, 0.5) if share is None else share, np.zeros(count)
    lanes = padded(share, screen.panels, 0.5), padded(extra, screen.panels, 0)
    return Costs(share, extra, *lanes, np.arange(count), np.arange(count))


def no_nearest(count: int, most: int) -> Nearest:
    return Nearest(np.full((count, most), -1, dtype=np.intp), np.full((count, most), np.inf))


def find_nearest(
    screen: Screen,
    costs: Costs,
    which: Indices,
    found: Nearest,
    *,
    earlier_only: bool = False,
    advance: Callable[[float], None] | None = None,
) -> None:
    """Fill `found` for the points `which`, in rising order. `earlier_only` meets each pair once, in half the time."""
    # Dealt out in turn, since later points are more work when only earlier ones count.
    hands = len(pieces_of(len(which), screen.panels))

    def search(hand: int) -> None:
        search_rows(screen, costs, which[hand::hands].copy(), found, earlier_only, search_for(found))

    for_each(search, range(hands), advance)


@inlined
def offer(found: Nearest, row: int, name: int, cost: float) -> None:
    place = found.costs.shape[1] - 1
    if cost >= found.costs[row, place]:
        return
    while place > 0 and found.costs[row, place - 1] > cost:
        found.costs[row, place], found.names[row, place] = found.costs[row, place - 1], found.names[row, place - 1]
        place -= 1
    found.costs[row, place], found.names[row, place] = cost, name


@kernel
def search_rows(
    screen: Screen, costs: Costs, which: Indices, found: Nearest, earlier_only: bool, search: Search
) -> None:
    count = len(screen.exact)
    for start in range(0, len(which), ROWS_PER_BLOCK):
        block = which[start : start + ROWS_PER_BLOCK]
        search.limits[:] = -np.inf
        for row, point in enumerate(block):
            _begin(costs, point, found, search, row)
        for panel in range(((block[-1] if earlier_only else count) + SINGLES - 1) // SINGLES):
            for first in range(0, len(block), 4):
                if earlier_only and block[min(first + 3, len(block) - 1)] <= panel * SINGLES:
                    continue
                if screen.manhattan:
                    a, b, c, d = four_rows(screen.rows, block, first, screen.panels, panel, True)
                else:
                    a, b, c, d = four_screened(screen, block, first, screen, panel)
                in_a, in_b = _passing(costs, search, first, a, panel), _passing(costs, search, first + 1, b, panel)
                in_c, in_d = _passing(costs, search, first + 2, c, panel), _passing(costs, search, first + 3, d, panel)
                row = first
                while in_a | in_b | in_c | in_d:
                    if in_a:
                        store(search.lanes, 0, a)
                        end = block[row] if earlier_only else count
                        _hold(screen, costs, block[row], in_a, panel, end, found, search, row)
                    row, in_a, in_b, in_c, in_d, a, b, c = row + 1, in_b, in_c, in_d, 0, b, c, d
        for row, point in enumerate(block):
            _measure(screen, costs, point, found, search, row)


@inlined
def search_one(screen: Screen, costs: Costs, point: int, found: Nearest, search: Search, backwards: bool) -> None:
    """Search the earlier points. Turning round each time starts on the panels that are still in the cache."""
    panels, row = (point + SINGLES - 1) // SINGLES, 0
    _begin(costs, point, found, search, row)
    for step in range(panels):
        panel = panels - 1 - step if backwards else step
        sums = one_row(screen.rows, point, screen.panels, panel)
        lanes = _passing(costs, search, row, sums, panel)
        if lanes:
            store(search.lanes, 0, sums)
            _hold(screen, costs, point, lanes, panel, point, found, search, row)
    _measure(screen, costs, point, found, search, row)


@inlined
def _begin(costs: Costs, point: int, found: Nearest, search: Search, row: int) -> None:
    found.costs[costs.names[point], :], search.limits[row, :], search.held[row] = np.inf, np.inf, 0


@inlined
def _passing(costs: Costs, search: Search, row: int, sums: Any, panel: int) -> int:
    """The lanes that may belong on the row's list."""
    shares, extras = load(costs.share_lanes, panel * SINGLES), load(costs.extra_lanes, panel * SINGLES)
    return below(sums + extras, multiply_add(shares, search.limits[np.uintp(row), 0], search.limits[np.uintp(row), 1]))


@inlined
def _hold(
    screen: Screen, costs: Costs, point: int, lanes: int, panel: int, end: int, found: Nearest, search: Search, row: int
) -> None:
    name, slack = costs.names[point], np.float64(screen.slack[point])
    down, up = 1 / (screen.margin * screen.unit), screen.margin / screen.unit
    while lanes:
        lane = lowest_bit(lanes)
        lanes &= lanes - 1
        other = panel * SINGLES + lane
        if other < end and costs.group[other] != costs.group[point]:
            if search.held[row] == search.candidates.shape[1]:
                _measure(screen, costs, point, found, search, row)
            place, search.held[row] = search.held[row], search.held[row] + 1
            search.candidates[row, place] = other
            search.least[row, place] = _cost(costs, point, other, (search.lanes[lane] - slack) * down)
            offer(found, name, -1, _cost(costs, point, other, (search.lanes[lane] + slack) * up))
    factor = found.costs[name, -1] * screen.unit * screen.margin
    search.limits[row, 0] = factor
    search.limits[row, 1] = factor * costs.share[point] + slack - costs.extra[point] * screen.unit


@inlined
def _measure(screen: Screen, costs: Costs, point: int, found: Nearest, search: Search, row: int) -> None:
    """Make the list exact. Only those on it stay held."""
    name, candidates = costs.names[point], search.candidates[row]
    worst = found.costs[name, -1]
    found.names[name, :], found.costs[name, :] = -1, np.inf
    for place in range(search.held[row]):
        if search.least[row, place] <= worst:
            total = one_pair(screen.exact, point, screen.exact, candidates[place], screen.manhattan)
            offer(found, name, candidates[place], _cost(costs, point, candidates[place], total))
    search.held[row] = 0
    for place, other in enumerate(found.names[name]):
        if other >= 0:
            candidates[place], search.least[row, place], search.held[row] = other, -np.inf, place + 1
            found.names[name, place] = costs.names[other]


@inlined
def _cost(costs: Costs, a: int, b: int, total: float) -> float:
    return (total + (costs.extra[a] + costs.extra[b])) / (costs.share[a] + costs.share[b])
