"""How well two partitions of the same objects agree."""

import numpy as np

from analytics.table import Indices


def cross_table(rows: Indices, columns: Indices) -> Indices:
    """How many objects have each pair of labels, both counted from 0."""
    width = columns.max() + 1
    return np.bincount(rows * width + columns, minlength=(rows.max() + 1) * width).reshape(-1, width)


def adjusted_rand_index(table: Indices) -> float:
    """1 for the same partition, about 0 for unrelated ones (Hubert and Arabie 1985)."""

    def pairs(counts: Indices | np.integer) -> int:
        return int((counts * (counts - 1) // 2).sum())

    both, rows, columns, total = pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0)), pairs(table.sum())
    room = (rows + columns) * total - 2 * rows * columns
    return 2 * (both * total - rows * columns) / room if room else 1.0


def normalized_mutual_information(table: Indices) -> float:
    """The shared information over the mean of the two entropies."""

    def entropy(counts: Indices) -> float:
        shares = counts[counts > 0] / counts.sum()
        return float(-(shares * np.log(shares)).sum())

    both = entropy(table.sum(axis=1)) + entropy(table.sum(axis=0))
    return max(0.0, 2 * (both - entropy(table.ravel())) / both) if both else 1.0
