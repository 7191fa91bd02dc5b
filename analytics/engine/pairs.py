"""Distances as other methods take them: the whole matrix, or each point's neighbours."""

from collections.abc import Callable

import numpy as np

from analytics.engine.lanes import DOUBLES
from analytics.engine.nearest import Nearest, costs_of, find_nearest, no_nearest
from analytics.engine.screen import screen_of
from analytics.engine.space import in_space
from analytics.engine.tiles import EUCLIDEAN, MANHATTAN, aligned, fill_distances, packed
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix
from analytics.threads import for_each, spans


def padded_distances(points: Matrix, metric: Distance) -> Matrix:
    """All distances, 8 bytes a pair. Each row is padded with zeros to whole lanes, for kernels to load."""
    points, form = in_space(points, metric)
    panels, every = packed(points), np.arange(len(points))
    matrix = aligned((len(points), len(panels) * DOUBLES))
    for_each(lambda rows: fill_distances(matrix[rows], points, every[rows], panels, form), spans(len(points), 64))
    matrix[:, len(points) :] = 0
    return matrix


def neighbours(
    points: Matrix,
    metric: Distance,
    count: int,
    advance: Callable[[float], None] | None = None,
    *,
    of: Indices | None = None,
) -> Nearest:
    """Each point's `count` nearest others, with their distances. With `of`, only those points' rows are filled."""
    points, form = in_space(points, metric)
    screen, found = screen_of(points, manhattan=form == MANHATTAN), no_nearest(len(points), count)
    find_nearest(screen, costs_of(screen), np.arange(len(points)) if of is None else of, found, advance=advance)
    return Nearest(found.names, np.sqrt(found.costs)) if form == EUCLIDEAN else found
