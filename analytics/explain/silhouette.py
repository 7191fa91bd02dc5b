from collections.abc import Callable

import numpy as np

from analytics.cluster.numbering import UNASSIGNED
from analytics.engine.compiled import kernel
from analytics.engine.lanes import DOUBLES, filled, if_below, load, multiply_add, store, total
from analytics.engine.space import distinct_rows, in_space
from analytics.engine.tiles import GIVEN, Panels, four_distances, packed, padded
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix, Vector
from analytics.threads import in_order

POINTS_PER_PIECE = 256


def silhouettes(
    points: Matrix, labels: Indices, metric: Distance, advance: Callable[[float], None] | None = None
) -> Vector:
    """Each object's silhouette (Rousseeuw 1987): 0 alone in its cluster, NaN if unassigned or with one cluster.

    Every pair is measured once, and memory stays within a few vectors.
    """
    widths, assigned = np.full(len(points), np.nan), np.flatnonzero(labels != UNASSIGNED)
    if labels.max() < 2:
        return widths
    points, form = in_space(points, metric)
    rows = assigned[np.argsort(labels[assigned], kind="stable")]
    distinct = distinct_rows(np.column_stack([points[rows], labels[rows]]))
    kept = rows[distinct.first]
    sorted_points = points[np.ix_(kept, kept)] if form == GIVEN else points[kept]
    clusters = np.unique(labels[kept], return_inverse=True)[1]
    within, nearest = _mean_distances(sorted_points, form, clusters, distinct.weights, advance)
    with np.errstate(invalid="ignore"):
        widths[rows] = np.nan_to_num((nearest - within) / np.maximum(within, nearest))[distinct.of_row]
    return widths


def _mean_distances(
    points: Matrix, form: int, clusters: Indices, weights: Vector, advance: Callable[[float], None] | None
) -> tuple[Vector, Vector]:
    """For points sorted by cluster: the mean distance to the others in their own, and to the nearest other cluster."""
    count, sizes, ends = len(points), np.bincount(clusters, weights).astype(float), np.bincount(clusters).cumsum()
    starts = [0, *ends[:-1].tolist()]
    pieces = [
        slice(first, min(first + POINTS_PER_PIECE, end))
        for start, end in zip(starts, ends.tolist(), strict=True)
        for first in range(start, end, POINTS_PER_PIECE)
    ]

    def measure(piece: slice) -> tuple[Vector, Vector, Vector]:
        # Spare lanes repeat a real point with no weight: a point at infinity would turn the sums into NaN.
        lanes = np.minimum(np.arange(piece.start, piece.stop + (piece.start - piece.stop) % DOUBLES), piece.stop - 1)
        panels, to_piece = packed(points[lanes]), np.zeros(count)
        own, other = np.zeros(len(lanes)), np.full(len(lanes), np.inf)
        later = np.arange(piece.start, count)
        lane_weights = padded(weights[piece], panels, 0)
        _sweep(points, form, later, clusters, weights, sizes, panels, lane_weights, own, other, to_piece)
        return own[: piece.stop - piece.start], other[: piece.stop - piece.start], to_piece

    within, nearest, to_cluster = np.empty(count), np.full(count, np.inf), np.zeros(count)
    for piece, (own, other, to_piece) in zip(pieces, in_order(measure, pieces), strict=True):
        within[piece] = own + to_cluster[piece]
        nearest[piece] = np.minimum(nearest[piece], other)
        to_cluster += to_piece
        if piece.stop == ends[cluster := clusters[piece.start]]:
            np.minimum(nearest[piece.stop :], to_cluster[piece.stop :] / sizes[cluster], out=nearest[piece.stop :])
            to_cluster[:] = 0
        if advance:
            advance(1 - (1 - piece.stop / count) ** 2)
    others = sizes[clusters] - 1
    return np.divide(within, others, out=np.full(count, np.nan), where=others > 0), nearest


@kernel
def _sweep(
    points: Matrix,
    form: int,
    later: Indices,
    clusters: Indices,
    weights: Vector,
    sizes: Vector,
    panels: Panels,
    lane_weights: Vector,
    own: Vector,
    other: Vector,
    to_piece: Vector,
) -> None:
    """Measure one piece of a cluster against itself and all later points, for the sake of both sides."""
    for panel in range(len(panels)):
        at, sums = panel * DOUBLES, filled(panels, 0)
        for first in range(0, len(later), 4):
            a, b, c, d = four_distances(points, later, first, panels, panel, form)
            for point in later[first : first + 4]:
                sums = multiply_add(a, weights[point], sums)
                to_piece[point] += total(a * load(lane_weights, at))
                cluster = clusters[point]
                if point == len(points) - 1 or clusters[point + 1] != cluster:
                    if cluster == clusters[later[0]]:
                        store(own, at, sums)
                    else:
                        means, least = sums * (1 / sizes[cluster]), load(other, at)
                        store(other, at, if_below(means, least, means, least))
                    sums = filled(panels, 0)
                a, b, c = b, c, d
