"""Metric MDS by SMACOF (de Leeuw 1977), from classical scaling."""

from collections.abc import Callable

import numpy as np

from analytics.engine.compiled import kernel
from analytics.engine.lanes import DOUBLES, filled, if_below, load, multiply_add, root, total
from analytics.engine.pairs import padded_distances
from analytics.engine.tiles import aligned
from analytics.journal import Journal
from analytics.recipe.reduce import Mds
from analytics.reduce import pcoa
from analytics.reduce.embedding import Cost, Embedding
from analytics.reduce.stress import judged_by_distances
from analytics.table import Matrix, Vector
from analytics.threads import for_each, spans

# A step of up to twice the Guttman transform's still lowers the stress, in about half as many rounds.
STRIDE = 1.8
SETTLED = 5e-7


def cost(count: int, attributes: int, options: Mds) -> Cost:
    start = pcoa.cost(count, attributes, options)
    return Cost(start.bytes, start.seconds + count**2 * options.max_iter * 8e-10)


def embed(points: Matrix, options: Mds, *, seed: int, journal: Journal) -> Embedding:
    distances = padded_distances(points, options.distance)
    start = pcoa.principal_coordinates(points, options.distance, distances, options.dimensions)
    count = len(points)
    axes, real = aligned((3, distances.shape[1])), (np.arange(distances.shape[1]) < count).astype(float)
    axes[:] = 0
    sums = np.empty((count, 4))

    def transform(coordinates: Matrix) -> tuple[Matrix, float]:
        axes[: options.dimensions, :count] = coordinates.T
        for_each(lambda rows: _pull(distances, axes, real, rows.start, rows.stop, sums), spans(count, 512))
        return sums[:, : options.dimensions] / count, sums[:, 3].sum() / 2

    return judged_by_distances(majorize(start, transform, options.max_iter, journal), distances)


def majorize(
    coordinates: Matrix, transform: Callable[[Matrix], tuple[Matrix, float]], rounds: int, journal: Journal
) -> Matrix:
    """`transform` gives the Guttman transform of a map, and that map's sum of squared errors."""
    before = np.inf
    for done in range(1, rounds + 1):
        target, errors = transform(coordinates)
        if before - errors <= SETTLED * len(coordinates) * np.vdot(target, target) / 2:
            break
        coordinates, before = coordinates + STRIDE * (target - coordinates), errors
        journal.advance(done / rounds)
    return target


@kernel
def _pull(distances: Matrix, axes: Matrix, real: Vector, start: int, stop: int, sums: Matrix) -> None:
    width = axes.shape[1]
    for point in range(start, stop):
        along_x = along_y = along_z = errors = filled(axes, 0)
        for at in range(0, width, DOUBLES):
            x, y = axes[0, point] - load(axes, at), axes[1, point] - load(axes, width + at)
            z = axes[2, point] - load(axes, 2 * width + at)
            mapped, wanted = root(multiply_add(x, x, multiply_add(y, y, z * z))), load(distances, point * width + at)
            ratio, error = if_below(0, mapped, wanted / mapped, 0), (wanted - mapped) * load(real, at)
            along_x, along_y = multiply_add(ratio, x, along_x), multiply_add(ratio, y, along_y)
            along_z, errors = multiply_add(ratio, z, along_z), multiply_add(error, error, errors)
        sums[point, 0], sums[point, 1], sums[point, 2] = total(along_x), total(along_y), total(along_z)
        sums[point, 3] = total(errors)
