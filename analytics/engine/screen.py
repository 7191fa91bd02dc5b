"""A single-precision copy of the points that rules out most pairs at four times the speed.

With u = 6e-8 and p coordinates, a squared distance d² from products is off by at most (p + 6)·u·(|x|² + |y|²), and
|y|² ≤ 2|x|² + 2d². A sum of differences is off by less. So a screened sum is within `margin` times the true one, plus
the `slack` of either of its points, in both directions.
"""

from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel, summing
from analytics.engine.tiles import Panels, four_by_products, packed, padded
from analytics.table import Indices, Matrix, Vector

# Room above for sums of squares, and far more below for small differences.
LARGEST_EXPONENT = 40
UNDERFLOW = 1e-30


class Screen(NamedTuple):
    """Screened coordinates are (exact − centre) · scale. `unit` turns an exact sum into a screened one."""

    exact: Matrix
    rows: np.ndarray
    norms: np.ndarray
    slack: np.ndarray
    panels: Panels
    centre: Vector
    scale: float
    unit: float
    margin: float
    manhattan: bool


def screen_of(points: Matrix, *, manhattan: bool = False) -> Screen:
    # The median, because one huge gene must not carry the origin away from all the others.
    centre = np.median(points[:: len(points) // 256 + 1], axis=0)
    extent = max(points.max() - centre.min(), centre.max() - points.min())
    scale = 2.0 ** min(LARGEST_EXPONENT - int(np.frexp(extent)[1]), 450)
    # Three times the bound above, with room for the rounding of the limits that a sum is compared with.
    margin = 1 + 3 * 6.5e-8 * (points.shape[1] + 16)
    unit, no_panels = scale if manhattan else scale**2, np.empty((0, 0, 0), np.float32)
    screen = Screen(points, *_unrounded(points), no_panels, centre, scale, unit, margin, manhattan)
    round_rows(screen)
    panels = packed(screen.rows)
    return screen._replace(panels=panels, norms=padded(screen.norms, panels, np.inf))


def visitors_of(screen: Screen, points: Matrix) -> Screen:
    """Other points, such as centres, in the same coordinates. They are only ever rows, and get no panels."""
    rows, norms, slack = _unrounded(points)
    visitors = screen._replace(exact=points, rows=rows, norms=norms, slack=slack)
    round_rows(visitors)
    return visitors


def _unrounded(points: Matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return np.empty(points.shape, np.float32), np.empty(len(points), np.float32), np.empty(len(points), np.float32)


@inlined
def four_screened(visitors: Screen, which: Indices, first: int, screen: Screen, panel: int) -> Any:
    """The screened squares from four rows to a panel. Those of close points can be below zero, within their slack."""
    return four_by_products(visitors.rows, visitors.norms, which, first, screen.panels, screen.norms, panel)


@summing
def round_row(screen: Screen, row: int) -> None:
    size = 0.0
    for coordinate in range(len(screen.centre)):
        value = (screen.exact[row, coordinate] - screen.centre[coordinate]) * screen.scale
        screen.rows[row, coordinate] = value
        size += abs(value) if screen.manhattan else value * value
    screen.norms[row] = size
    screen.slack[row] = size * (2e-7 if screen.manhattan else screen.margin - 1) + UNDERFLOW


@kernel
def round_rows(screen: Screen) -> None:
    for row in range(len(screen.exact)):
        round_row(screen, row)
