from analytics.engine.pairs import padded_distances
from analytics.journal import Journal
from analytics.recipe.cluster import Distance
from analytics.recipe.reduce import Pcoa, Scaling
from analytics.reduce.classical import classical_scaling
from analytics.reduce.embedding import Cost, Embedding, fixed_signs, seconds_for_pairs, with_columns
from analytics.reduce.pca import principal_components, seconds_for_axes
from analytics.reduce.stress import judged_by_distances
from analytics.table import Matrix


def cost(count: int, attributes: int, options: Pcoa | Scaling) -> Cost:
    seconds = count**2 * 2e-8 + seconds_for_pairs(count, attributes) + seconds_for_axes(count, attributes)
    return Cost(16 * count**2, seconds)


def embed(points: Matrix, options: Pcoa, *, seed: int, journal: Journal) -> Embedding:
    distances = padded_distances(points, options.distance)
    return judged_by_distances(
        principal_coordinates(points, options.distance, distances, options.dimensions), distances
    )


def principal_coordinates(points: Matrix, metric: Distance, distances: Matrix, dimensions: int) -> Matrix:
    """Of Euclidean distances they are the principal components, which need no matrix."""
    if metric != "euclidean":
        return classical_scaling(distances[:, : len(points)] ** 2, dimensions)
    scores = principal_components(points, min(dimensions, len(points) - 1, points.shape[1])).coordinates
    return with_columns(fixed_signs(scores), dimensions)
