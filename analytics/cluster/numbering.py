"""How clusters are numbered. It needs only numpy, since the site previews cuts of a tree with it."""

import numpy as np

UNASSIGNED = 0


def numbered_by_size(groups: np.ndarray) -> np.ndarray:
    """Number groups from 1 by falling size, ties by first member. A negative group is unassigned."""
    assigned = groups >= 0
    _, first, group_of, sizes = np.unique(groups[assigned], return_index=True, return_inverse=True, return_counts=True)
    labels = np.full(len(groups), UNASSIGNED, dtype=np.intp)
    labels[assigned] = np.argsort(np.lexsort((first, -sizes)))[group_of] + 1
    return labels
