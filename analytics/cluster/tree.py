import numpy as np

from analytics.table import Indices, Matrix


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
