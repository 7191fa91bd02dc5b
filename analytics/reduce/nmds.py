"""Non-metric MDS (Kruskal 1964): SMACOF towards the best rising function of the distances. Tied ones stay tied."""

import numpy as np

from analytics.engine.compiled import kernel
from analytics.engine.pairs import padded_distances
from analytics.engine.space import for_kernels
from analytics.journal import Journal
from analytics.recipe.reduce import Nmds
from analytics.reduce import pcoa
from analytics.reduce.embedding import Cost, Embedding, with_columns
from analytics.reduce.mds import majorize
from analytics.reduce.stress import SHEPARD_PAIRS, stress_sums, stresses
from analytics.table import Indices, Matrix, Vector


def cost(count: int, attributes: int, options: Nmds) -> Cost:
    return Cost(60 * count**2, pcoa.cost(count, attributes, options).seconds + count**2 * options.max_iter * 7e-9)


def embed(points: Matrix, options: Nmds, *, seed: int, journal: Journal) -> Embedding:
    from scipy.optimize import isotonic_regression  # slow to import

    count, distances = len(points), padded_distances(points, options.distance)
    start = pcoa.principal_coordinates(points, options.distance, distances, options.dimensions)
    first, second = np.triu_indices(count, 1)
    order = np.argsort(distances[first, second], kind="stable")
    first, second = first[order], second[order]
    given, mapped = distances[first, second], np.empty(len(order))
    ties = np.flatnonzero(np.diff(given, prepend=-1))
    tied = np.diff(ties, append=len(given))
    scale = given[-1] or 1

    def disparities(coordinates: Matrix) -> Vector:
        _measure(coordinates, first, second, mapped)
        if len(ties) == len(given):
            return isotonic_regression(mapped).x
        return np.repeat(isotonic_regression(np.add.reduceat(mapped, ties) / tied, weights=tied).x, tied)

    def transform(coordinates: Matrix) -> tuple[Matrix, float]:
        aimed, pulls = disparities(coordinates), np.zeros_like(coordinates)
        # Held to one size, or the map would shrink to a point.
        size = float(np.sqrt(len(aimed) / (aimed @ aimed or 1)))
        return pulls, _pull(coordinates, first, second, aimed, size, mapped, pulls)

    coordinates = majorize(for_kernels(with_columns(start / scale, 3)), transform, options.max_iter, journal)
    aimed = disparities(coordinates)
    shown = np.unique(np.linspace(0, len(given) - 1, SHEPARD_PAIRS).astype(int))
    shepard = np.column_stack([given[shown], aimed[shown], mapped[shown]])
    return Embedding(coordinates[:, : options.dimensions], stresses(stress_sums(aimed, mapped)), shepard=shepard)


@kernel
def _measure(coordinates: Matrix, first: Indices, second: Indices, mapped: Vector) -> None:
    for pair in range(len(mapped)):
        a, b = coordinates[np.uintp(first[pair])], coordinates[np.uintp(second[pair])]
        mapped[pair] = np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def _pull(
    coordinates: Matrix, first: Indices, second: Indices, aimed: Vector, size: float, mapped: Vector, pulls: Matrix
) -> float:
    errors = 0.0
    for pair in range(len(mapped)):
        a, b = np.uintp(first[pair]), np.uintp(second[pair])
        errors += (size * aimed[pair] - mapped[pair]) ** 2
        ratio = size * aimed[pair] / (mapped[pair] * len(coordinates)) if mapped[pair] > 0 else 0.0
        for axis in range(3):
            pull = ratio * (coordinates[a, axis] - coordinates[b, axis])
            pulls[a, axis] += pull
            pulls[b, axis] -= pull
    return errors
