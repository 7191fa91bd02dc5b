"""Shortest paths between all points of a graph.

Dijkstra's algorithm spends its time on a heap. Here each lane of a vector is one source, and edges are relaxed in
sweeps up and down an order that keeps neighbours together, until nothing improves. That takes a handful of sweeps.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from analytics.engine.compiled import kernel
from analytics.engine.lanes import DOUBLES, below, if_below, load, store
from analytics.engine.space import for_kernels
from analytics.engine.tiles import aligned, one_pair
from analytics.table import Indices, Mask, Matrix, Vector
from analytics.threads import for_each, spans

type Edges = tuple[Indices, Indices]


def parts_of(edges: Edges, count: int) -> Indices:
    from scipy.sparse.csgraph import connected_components  # slow to import

    return connected_components(_both_ways(edges, count), directed=False)[1]


def squared_path_lengths(points: Matrix, edges: Edges, advance: Callable[[float], None]) -> tuple[Matrix, Indices]:
    """The matrix, in an order of its own, and each point's place in it. An edge is as long as its ends are apart."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    count = len(points)
    order = reverse_cuthill_mckee(_both_ways(edges, count), symmetric_mode=True)
    place = np.argsort(order)
    graph = _both_ways((place[edges[0]], place[edges[1]]), count)
    starts, ends, lengths = graph.indptr.astype(np.intp), graph.indices.astype(np.intp), np.empty(graph.nnz)
    _measure_edges(for_kernels(points[order]), starts, ends, lengths)
    squares = np.empty((count, count))

    def from_sources(sources: slice) -> None:
        paths = aligned((count, DOUBLES))
        paths[:] = np.inf
        np.fill_diagonal(paths[sources], 0)
        _relax(starts, ends, lengths, paths, np.ones(count, dtype=bool))
        np.square(paths[:, : sources.stop - sources.start], out=squares[:, sources])

    for_each(from_sources, spans(count, DOUBLES), advance)
    return squares, place


def _both_ways(edges: Edges, count: int) -> Any:
    from scipy.sparse import csr_array

    graph = csr_array((np.ones(len(edges[0]), dtype=bool), edges), shape=(count, count))
    return graph + graph.T


@kernel
def _measure_edges(points: Matrix, starts: Indices, ends: Indices, lengths: Vector) -> None:
    for point in range(len(points)):
        for edge in range(starts[point], starts[point + 1]):
            lengths[edge] = np.sqrt(one_pair(points, point, points, ends[edge], False))


@kernel
def _relax(starts: Indices, ends: Indices, lengths: Vector, paths: Matrix, unsettled: Mask) -> None:
    improved, upwards = True, True
    while improved:
        improved, upwards = False, not upwards
        for step in range(len(paths)):
            point = step if upwards else len(paths) - 1 - step
            if not unsettled[point]:
                continue
            unsettled[point] = False
            best = before = load(paths, point * DOUBLES)
            for edge in range(np.uintp(starts[point]), np.uintp(starts[point + 1])):
                through = load(paths, ends[edge] * DOUBLES) + lengths[edge]
                best = if_below(through, best, through, best)
            if below(best, before):
                store(paths, point * DOUBLES, best)
                improved = True
                for other in ends[starts[point] : starts[point + 1]]:
                    unsettled[np.uintp(other)] = True
