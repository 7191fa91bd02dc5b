"""A single-precision copy of the points that rules out most pairs at twice the speed.

Rounding a point x moves it by at most 6e-8·|x|, and a sum of p terms is off by at most p·6e-8 of itself. So a screened
distance is within `margin` times the true one, plus the `slack` of either of its points, in both directions.
"""

from typing import NamedTuple

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.tiles import Panels, packed
from analytics.table import Matrix, Vector

# Room above for sums of squares, and far more below for small differences.
LARGEST_EXPONENT = 40
UNDERFLOW = 1e-30


class Screen(NamedTuple):
    """Screened coordinates are (exact − centre) · scale. `unit` turns an exact sum into a screened one."""

    exact: Matrix
    rows: np.ndarray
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
    margin = 1 + 2e-4 + 3e-7 * points.shape[1]
    rows, slack = np.empty(points.shape, np.float32), np.empty(len(points), np.float32)
    unit, no_panels = scale if manhattan else scale**2, np.empty((0, 0, 0), np.float32)
    screen = Screen(points, rows, slack, no_panels, centre, scale, unit, margin, manhattan)
    round_rows(screen)
    return screen._replace(panels=packed(rows))


def visitors_of(screen: Screen, points: Matrix) -> Screen:
    """Other points, such as centres, in the same coordinates. They are only ever rows, and get no panels."""
    visitors = screen._replace(
        exact=points, rows=np.empty(points.shape, np.float32), slack=np.empty(len(points), np.float32)
    )
    round_rows(visitors)
    return visitors


@inlined
def round_row(screen: Screen, row: int) -> None:
    size = 0.0
    for coordinate in range(len(screen.centre)):
        value = (screen.exact[row, coordinate] - screen.centre[coordinate]) * screen.scale
        screen.rows[row, coordinate] = value
        size += abs(value) if screen.manhattan else value * value
    screen.slack[row] = size * (2e-7 if screen.manhattan else 3e-10) + UNDERFLOW


@kernel
def round_rows(screen: Screen) -> None:
    for row in range(len(screen.exact)):
        round_row(screen, row)
