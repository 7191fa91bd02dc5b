from dataclasses import dataclass

import polars as pl

from analytics.cluster.numbering import UNASSIGNED
from analytics.design import classes_of
from analytics.explain.agreement import adjusted_rand_index, cross_table, normalized_mutual_information
from analytics.journal import Journal
from analytics.phrases import counted, quoted
from analytics.table import Indices

MOST_CELLS = 10_000_000


@dataclass(frozen=True)
class Agreement:
    """`table` counts the objects of each cluster (rows, from cluster 1) in each of the `classes`."""

    classes: list[str]
    table: Indices
    ari: float
    nmi: float


def compare_with_classes(labels: Indices, column: pl.Series, name: str, journal: Journal) -> Agreement | None:
    classes, class_of = classes_of(column)
    both = (labels != UNASSIGNED) & (class_of >= 0)
    if not both.any() or len(classes) * labels.max() > MOST_CELLS:
        journal.note(f"The clusters were not compared with {quoted(name)} (label), which has {len(classes):,} classes.")
        return None
    if not both.all():
        journal.note(
            f"The comparison with {quoted(name)} (label) leaves out {counted((~both).sum(), 'object')} with no class "
            "or no cluster."
        )
    table = cross_table(labels[both] - 1, class_of[both])
    return Agreement(classes[: table.shape[1]], table, adjusted_rand_index(table), normalized_mutual_information(table))
