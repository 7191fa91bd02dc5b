from collections.abc import Callable

import numpy as np

from analytics.cluster.numbering import UNASSIGNED
from analytics.engine.compiled import kernel
from analytics.engine.lanes import DOUBLES, filled, load, multiply_add, store, total
from analytics.engine.products import Cloud, Targets, cloud_of, four_measured, targets_of
from analytics.engine.space import distinct_rows, in_space
from analytics.engine.tiles import GIVEN, aligned, padded
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix, Vector
from analytics.threads import in_order

# A piece stays in the cache while all later points pass by.
BYTES_PER_PIECE = 256_000
FEWEST_PER_PIECE, MOST_PER_PIECE = 32, 512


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
    within, nearest = _mean_distances(cloud_of(sorted_points, form), clusters, distinct.weights, advance)
    with np.errstate(invalid="ignore"):
        widths[rows] = np.nan_to_num((nearest - within) / np.maximum(within, nearest))[distinct.of_row]
    return widths


def _mean_distances(
    cloud: Cloud, clusters: Indices, weights: Vector, advance: Callable[[float], None] | None
) -> tuple[Vector, Vector]:
    """For points sorted by cluster: the mean distance to the others in their own, and to the nearest other cluster."""
    count, sizes, ends = len(clusters), np.bincount(clusters, weights).astype(float), np.bincount(clusters).cumsum()
    starts = [0, *ends[:-1].tolist()]
    size = int(np.clip(BYTES_PER_PIECE // cloud.points[0].nbytes, FEWEST_PER_PIECE, MOST_PER_PIECE)) // 32 * 32
    pieces = [
        slice(first, min(first + size, end))
        for start, end in zip(starts, ends.tolist(), strict=True)
        for first in range(start, end, size)
    ]

    def measure(piece: slice) -> tuple[Vector, Vector, Vector]:
        targets, to_piece = targets_of(cloud, np.arange(piece.start, piece.stop)), np.zeros(count)
        lane_weights = padded(weights[piece], targets.panels, 0)
        own, other, scratch = np.zeros(len(lane_weights)), np.full(len(lane_weights), np.inf), aligned((5, size))
        later = np.arange(piece.start, count)
        _sweep(cloud, later, clusters, weights, sizes, targets, lane_weights, own, other, to_piece, scratch)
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
    cloud: Cloud,
    later: Indices,
    clusters: Indices,
    weights: Vector,
    sizes: Vector,
    targets: Targets,
    lane_weights: Vector,
    own: Vector,
    other: Vector,
    to_piece: Vector,
    scratch: Matrix,
) -> None:
    """Measure one piece of a cluster against itself and all later points, for the sake of both sides."""
    width, sums = scratch.shape[1], scratch[4]
    sums[:] = 0
    for first in range(0, len(later), 4):
        for panel in range(len(targets.panels)):
            a, b, c, d = four_measured(cloud, later, first, targets, panel)
            for row in range(4):
                store(scratch, row * width + panel * DOUBLES, a)
                a, b, c = b, c, d
        for row in range(min(4, len(later) - first)):
            point, to_point = later[first + row], filled(scratch, 0)
            weight, cluster = weights[point], clusters[point]
            for at in range(0, len(own), DOUBLES):
                distances = load(scratch, row * width + at)
                store(sums, at, multiply_add(distances, weight, load(sums, at)))
                to_point = multiply_add(distances, load(lane_weights, at), to_point)
            to_piece[point] = total(to_point)
            if point == len(clusters) - 1 or clusters[point + 1] != cluster:
                for lane in range(len(own)):
                    if cluster == clusters[later[0]]:
                        own[lane] = sums[lane]
                    else:
                        other[lane] = min(other[lane], sums[lane] / sizes[cluster])
                sums[:] = 0
