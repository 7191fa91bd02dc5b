"""Isomap (Tenenbaum et al. 2000): classical scaling of the shortest paths through a graph of neighbours."""

import numpy as np

from analytics.engine.pairs import neighbours, padded_distances
from analytics.journal import Journal
from analytics.recipe.reduce import Isomap
from analytics.reduce.classical import classical_scaling
from analytics.reduce.embedding import Cost, Embedding, few_enough, seconds_for_pairs
from analytics.reduce.paths import Edges, parts_of, squared_path_lengths
from analytics.table import Indices, Matrix

# Up to this many parts, every two are joined, as scikit-learn does. More would make the graph dense.
MOST_PARTS_ALL_JOINED = 30


def cost(count: int, attributes: int, options: Isomap) -> Cost:
    # How many objects a radius reaches is not known beforehand.
    links = min(options.neighbors, count) if options.radius is None else count / 4
    seconds = count**2 * (3e-8 + links * 1.7e-9) + seconds_for_pairs(count, attributes)
    return Cost((12 if options.radius is None else 48) * count**2, seconds)


def embed(points: Matrix, options: Isomap, *, seed: int, journal: Journal) -> Embedding:
    count = len(points)
    if options.radius is None:
        found = neighbours(
            points, "euclidean", few_enough(options.neighbors, count - 1, "Isomap's neighbours", journal)
        )
        edges = np.arange(count).repeat(found.names.shape[1]), found.names.ravel()
    else:
        near = padded_distances(points, "euclidean")[:, :count] <= options.radius
        edges = np.divmod(np.flatnonzero(np.triu(near, 1)), count)
    if (parts := parts_of(edges, count)).any():
        journal.note(
            f"Isomap's graph fell into {parts.max() + 1:,} parts, which were connected by their closest objects. "
            "Distances between the parts mean little; more neighbours or a larger radius would join them."
        )
        bridges = _bridges(points, parts)
        edges = np.concatenate([edges[0], bridges[0]]), np.concatenate([edges[1], bridges[1]])
    with journal.part(0.05, 0.6):
        squares, place = squared_path_lengths(points, edges, journal.advance)
    return Embedding(classical_scaling(squares, options.dimensions)[place])


def _bridges(points: Matrix, parts: Indices) -> Edges:
    from scipy.sparse import csr_array  # slow to import
    from scipy.sparse.csgraph import minimum_spanning_tree

    count, distances = parts.max() + 1, padded_distances(points, "euclidean")[:, : len(points)]
    starts = np.searchsorted(np.sort(parts), np.arange(count))
    ours, theirs = np.empty((2, count, count), dtype=np.intp)
    for part in range(count):
        members = np.flatnonzero(parts == part)
        closest = members[distances[members].argmin(axis=0)]
        theirs[part] = np.lexsort([distances[closest, np.arange(len(points))], parts])[starts]
        ours[part] = closest[theirs[part]]
    if count <= MOST_PARTS_ALL_JOINED:
        joined = np.triu_indices(count, 1)
    else:
        gaps = np.maximum(distances[ours, theirs], np.finfo(float).tiny)  # a zero would be no edge
        joined = minimum_spanning_tree(csr_array(gaps)).nonzero()
    return ours[joined], theirs[joined]
