import numpy as np

from analytics.recipe.reduce import METHODS
from analytics.reduce.embedding import Embedding, with_columns
from analytics.table import Matrix

# A smaller share is rounding error, which an axis of its own would blow up into a pattern.
LEAST_EXPLAINED = 1e-10


def drawn_axes(method: str, embedding: Embedding) -> tuple[Matrix, list[str]]:
    """The coordinates, on two axes at least, and each axis's title."""
    coordinates = with_columns(embedding.coordinates, max(2, embedding.coordinates.shape[1]))
    titles = [f"{METHODS[method].axis_name}{number}" for number in range(1, coordinates.shape[1] + 1)]
    for axis, share in enumerate(embedding.facts.get("explained", [])):
        titles[axis] += f" ({share:.1%} of the {'inertia' if method == 'ca' else 'variance'})"
        coordinates[:, axis] *= share >= LEAST_EXPLAINED
    return np.ascontiguousarray(coordinates), titles
