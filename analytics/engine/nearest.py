"""Each point's few nearest others, exactly."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import SINGLES, below, load, lowest_bit, multiply_add
from analytics.engine.screen import Screen
from analytics.engine.tiles import four_rows, one_pair, one_row, padded, rows_per_piece
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, spans


class Costs(NamedTuple):
    """The cost of a pair is (sum + extra[a] + extra[b]) / (share[a] + share[b]), which covers the linkages on centres.

    The sum is of squares, or of magnitudes for Manhattan. Points of one `group` never pair. A point that is found is
    reported by its entry in `names`.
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
    found.names[which], found.costs[which] = -1, np.inf

    def search(piece: slice) -> None:
        _search_rows(screen, costs, which[piece], found, earlier_only)

    for_each(search, spans(len(which), rows_per_piece(screen.panels))[::-1], advance)


@inlined
def cost_of(screen: Screen, costs: Costs, a: int, b: int) -> float:
    total = one_pair(screen.exact, a, screen.exact, b, screen.manhattan)
    return (total + (costs.extra[a] + costs.extra[b])) / (costs.share[a] + costs.share[b])


@inlined
def offer(found: Nearest, row: int, name: int, cost: float) -> None:
    place = found.costs.shape[1] - 1
    if cost >= found.costs[row, place]:
        return
    while place > 0 and found.costs[row, place - 1] > cost:
        found.costs[row, place], found.names[row, place] = found.costs[row, place - 1], found.names[row, place - 1]
        place -= 1
    found.costs[row, place], found.names[row, place] = cost, name


@inlined
def _passing(screen: Screen, costs: Costs, point: int, worst: float, sums: Any, panel: int) -> int:
    """The lanes that may cost less than `worst`."""
    shares = load(costs.share_lanes, panel * SINGLES) + costs.share[point]
    room = screen.slack[point] - costs.extra[point] * screen.unit - load(costs.extra_lanes, panel * SINGLES)
    return below(sums, multiply_add(shares, worst * screen.unit * screen.margin, room))


@inlined
def _measure(
    screen: Screen, costs: Costs, point: int, lanes: int, panel: int, end: int, found: Nearest, row: int
) -> None:
    while lanes:
        other = panel * SINGLES + lowest_bit(lanes)
        lanes &= lanes - 1
        if other < end and costs.group[other] != costs.group[point]:
            offer(found, row, costs.names[other], cost_of(screen, costs, point, other))


@kernel
def _search_rows(screen: Screen, costs: Costs, which: Indices, found: Nearest, earlier_only: bool) -> None:
    count, last = len(screen.exact), found.costs.shape[1] - 1
    for start in range(0, len(which), 64):
        block = which[start : start + 64]
        for panel in range(((block[-1] if earlier_only else count) + SINGLES - 1) // SINGLES):
            for first in range(0, len(block), 4):
                a, b, c, d = four_rows(screen.rows, block, first, screen.panels, panel, screen.manhattan)
                for offset in range(min(4, len(block) - first)):
                    point = block[first + offset]
                    lanes = _passing(screen, costs, point, found.costs[point, last], a, panel)
                    if lanes:
                        _measure(screen, costs, point, lanes, panel, point if earlier_only else count, found, point)
                    a, b, c = b, c, d


@inlined
def search_one(screen: Screen, costs: Costs, point: int, count: int, found: Nearest, row: int, backwards: bool) -> None:
    """Search the first `count` points. Turning round each time starts on the panels that are still in the cache."""
    found.names[row, :], found.costs[row, :] = -1, np.inf
    panels = (count + SINGLES - 1) // SINGLES
    for step in range(panels):
        panel = panels - 1 - step if backwards else step
        sums = one_row(screen.rows, point, screen.panels, panel)
        lanes = _passing(screen, costs, point, found.costs[row, found.costs.shape[1] - 1], sums, panel)
        if lanes:
            _measure(screen, costs, point, lanes, panel, count, found, row)
