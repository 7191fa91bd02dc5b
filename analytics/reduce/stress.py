"""How well a map keeps the distances that it was made from."""

import numpy as np

from analytics.engine.pairs import padded_distances
from analytics.reduce.embedding import Embedding
from analytics.table import Matrix, Vector
from analytics.threads import in_order, spans

SHEPARD_PAIRS = 2000


def stress_sums(aimed: np.ndarray, mapped: np.ndarray) -> Vector:
    errors, aimed_squares = aimed - mapped, aimed * aimed
    square_errors = errors * (aimed + mapped)
    return np.array([np.vdot(part, part) for part in (errors, mapped, square_errors, aimed_squares)])


def stresses(sums: Vector) -> dict[str, float]:
    """Kruskal's stress-1, over the map's squared distances, and Takane's SStress, over the targets' fourth powers."""
    return {"stress": float(np.sqrt(sums[0] / (sums[1] or 1))), "sstress": float(np.sqrt(sums[2] / (sums[3] or 1)))}


def judged_by_distances(coordinates: Matrix, distances: Matrix) -> Embedding:
    """For a map that aims at the distances themselves."""
    count, scale = len(coordinates), distances.max() or 1
    mapped = padded_distances(coordinates, "euclidean")
    sums = sum(in_order(lambda rows: stress_sums(distances[rows] / scale, mapped[rows] / scale), spans(count, 32)))
    if count * (count - 1) // 2 <= SHEPARD_PAIRS:
        first, second = np.triu_indices(count, 1)
    else:
        first, step = np.random.default_rng(0).integers([[0], [1]], count, (2, SHEPARD_PAIRS))
        second = (first + step) % count
    pairs = np.column_stack([distances[first, second], distances[first, second], mapped[first, second]])
    return Embedding(coordinates, stresses(np.asarray(sums)), shepard=pairs[np.argsort(pairs[:, 0])])
