import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.table import Indices, Matrix, Vector


def cut_tree(tree: Matrix, k: int) -> Indices:
    """Undo the last k − 1 merges, as R's cutree does: exactly k groups, even where heights fall."""
    leaves = len(tree) + 1
    merges = leaves - k
    parents = np.arange(leaves + merges)
    parents[tree[:merges, :2].astype(np.intp)] = np.arange(leaves, leaves + merges)[:, None]
    # Each round doubles the reach, so even a tree that is one long chain takes few.
    while not np.array_equal(grandparents := parents[parents], parents):
        parents = grandparents
    return parents[:leaves]


def tree_of(merges: Matrix) -> Matrix:
    """scipy's form of a tree, from merges in order that each name one point of either cluster."""
    leaves = len(merges) + 1
    tree = np.empty((len(merges), 4))
    _number_nodes(np.ascontiguousarray(merges), np.arange(2 * leaves), np.ones(2 * leaves), tree)
    return tree


@inlined
def root_of(parents: Indices, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _number_nodes(merges: Matrix, parents: Indices, sizes: Vector, tree: Matrix) -> None:
    for step in range(len(merges)):
        left, right = root_of(parents, int(merges[step, 0])), root_of(parents, int(merges[step, 1]))
        node = parents[left] = parents[right] = len(merges) + 1 + step
        sizes[node] = sizes[left] + sizes[right]
        tree[step, 0], tree[step, 1] = min(left, right), max(left, right)
        tree[step, 2], tree[step, 3] = merges[step, 2], sizes[node]
