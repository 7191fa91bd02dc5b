"""One linear model for every gene, where genes may lack different samples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics.table import Indices, Matrix


class Part(NamedTuple):
    """Genes that lack the same samples: their values without those, and the design's `terms` that can be estimated."""

    genes: Indices
    values: Matrix
    design: Matrix
    terms: list[int]


def parts_by_gaps(values: Matrix, design: Matrix) -> Iterator[Part]:
    missing = np.isnan(values)
    incomplete = missing.any(axis=1)
    genes_by_gaps: dict[bytes, list[int]] = {}
    for gene in np.flatnonzero(incomplete).tolist():
        genes_by_gaps.setdefault(missing[gene].tobytes(), []).append(gene)
    for genes in filter(len, [np.flatnonzero(~incomplete), *map(np.array, genes_by_gaps.values())]):
        present = ~missing[genes[0]]
        terms = _estimable_terms(design[present])
        theirs = values[np.ix_(genes, present)] if incomplete.any() else values
        yield Part(genes, theirs, design[present][:, terms], terms)


def _estimable_terms(design: Matrix) -> list[int]:
    """Like R, drop each term that the earlier ones already explain, so that the earlier are served first."""
    if len(design) and np.linalg.matrix_rank(design) == design.shape[1]:
        return list(range(design.shape[1]))
    terms: list[int] = []
    for term in range(design.shape[1]):
        if len(design) and np.linalg.matrix_rank(design[:, [*terms, term]]) > len(terms):
            terms.append(term)
    return terms
