"""Distances in double precision by products, for work that needs every one of them and not only the nearest.

A squared distance from products is off by at most (p + 3)·1e-16 of the two squared lengths. Where it is small beside
those, it is summed from the differences instead, so at most three of its sixteen digits are lost on that account.
"""

from typing import Any, NamedTuple

import numpy as np

from analytics.engine.compiled import inlined
from analytics.engine.lanes import DOUBLES, below, if_below, load
from analytics.engine.space import near_origin
from analytics.engine.tiles import EUCLIDEAN, SQUARED, Panels, as_distances, four_by_products, four_distances, packed
from analytics.table import Indices, Matrix, Vector

CLOSE = 2e-3


class Cloud(NamedTuple):
    points: Matrix
    norms: Vector
    form: int


class Targets(NamedTuple):
    """Some points of a cloud, as panels."""

    panels: Panels
    norms: Vector


def cloud_of(points: Matrix, form: int) -> Cloud:
    if form in (SQUARED, EUCLIDEAN):
        points = near_origin(points)
    return Cloud(points, np.einsum("ij,ij->i", points, points), form)


def targets_of(cloud: Cloud, which: Indices) -> Targets:
    """Spare lanes repeat the last point: one at infinity would turn sums into NaN."""
    which = np.concatenate([which, np.full(-len(which) % DOUBLES, which[-1])])
    return Targets(packed(cloud.points[which]), cloud.norms[which])


@inlined
def four_measured(cloud: Cloud, which: Indices, first: int, targets: Targets, panel: int) -> Any:
    """The distances from the points `which[first : first + 4]` to a panel."""
    if cloud.form != SQUARED and cloud.form != EUCLIDEAN:
        return four_distances(cloud.points, which, first, targets.panels, panel, cloud.form)
    a, b, c, d = four_by_products(cloud.points, cloud.norms, which, first, targets.panels, targets.norms, panel)
    close = load(targets.norms, panel * DOUBLES) * CLOSE
    if below(_least(_least(a, b), _least(c, d)), close):
        # Lane by lane, so that no distance depends on which others share its tile.
        e, f, g, h = four_distances(cloud.points, which, first, targets.panels, panel, SQUARED)
        a, b = if_below(a, close, e, a), if_below(b, close, f, b)
        c, d = if_below(c, close, g, c), if_below(d, close, h, d)
    return as_distances((a, b, c, d), cloud.form)


@inlined
def _least(left: Any, right: Any) -> Any:
    return if_below(left, right, left, right)
