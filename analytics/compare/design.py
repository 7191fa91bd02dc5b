"""Which samples a comparison uses and how, with a refusal wherever its p-values would mislead."""

from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.design import annotation_column, classes_of, sample_groups
from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.recipe.compare import Compare
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import COUNTED_KINDS, Kind
from analytics.table import Mask, Matrix

# What scanpy and Seurat call the clusters that they store with a table.
FOUND_CLUSTERS = ("louvain", "leiden", "seurat_clusters")


class Design(NamedTuple):
    """`matrix` has a row for each of the `used` samples. Its last column is 1 in the first group."""

    used: Mask
    matrix: Matrix

    @property
    def in_first(self) -> Mask:
        return self.matrix[:, -1] == 1


def require_comparable(kind: Kind, options: Normalize) -> None:
    if kind == "distances":
        raise InputError("A distance matrix has no genes to compare. Leave out the comparison (compare).")
    if kind != "logged" and not options.log2:
        raise InputError(
            "Groups are compared on a log scale, and these values are not logged. Turn on log2 (normalize.log2), or "
            'say that they are "logged" already (read.kind).'
        )
    if kind in COUNTED_KINDS and (options.depth, options.unit, options.quantile) == ("none", "none", False):
        raise InputError(
            "These counts are not corrected for sequencing depth, so the deeper group would look higher in every "
            "gene. Choose a depth step such as TMM (normalize.depth), or a unit (normalize.unit)."
        )


def two_groups(samples: pl.DataFrame, options: Compare) -> tuple[Mask, Mask]:
    _refuse_found_clusters(samples, options.by)
    names, group_of = classes_of(annotation_column(samples, options.by, "compare.by"))
    first, second = (group_of == _place_of(group, names, options.by) for group in options.groups)
    if (first == second).all():
        raise InputError("Name two different groups to compare (compare.groups).")
    return first, second


def design_of(samples: pl.DataFrame, options: Compare) -> Design:
    first, second = two_groups(samples, options)
    blocks = np.zeros(np.count_nonzero(first | second), dtype=np.intp)
    if options.block is not None:
        blocks = sample_groups(samples.filter(first | second), options.block, "compare.block")[1]
    return checked_design(first, second, np.eye(blocks.max() + 1)[blocks], options)


def checked_design(first: Mask, second: Mask, blocks: Matrix, options: Compare) -> Design:
    """`blocks` has the other terms, for the samples of the two groups."""
    matrix = np.column_stack([blocks, first[used := first | second]])
    if np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        raise InputError(
            f"No level of {quoted(options.block or '')} (compare.block) holds both groups, so their difference cannot "
            "be told from the block's. Compare without that block, or add samples that mix them."
        )
    if len(matrix) == matrix.shape[1] or (options.test == "welch" and min(first.sum(), second.sum()) < 2):
        sizes = " and ".join(counted(int(group.sum()), "sample") for group in (first, second))
        raise InputError(
            f"With {sizes} in the two groups (compare.groups), this test cannot estimate how much replicates vary. "
            "Add replicates."
        )
    return Design(used, matrix)


def _place_of(group: str, names: list[str], column: str) -> int:
    loosely = [name for name in names if name.casefold() == group.strip().casefold()]
    if group not in names and len(loosely) != 1:
        raise InputError(
            f"No sample is in the group {quoted(group)} (compare.groups). {quoted(column)} has "
            f"{listed(names, most=12)}."
        )
    return names.index(group if group in names else loosely[0])


def _refuse_found_clusters(samples: pl.DataFrame, name: str) -> None:
    """Our own clusters.tsv, given back as a sample sheet, is known by its silhouettes."""
    name, columns = name.casefold(), [column.casefold() for column in samples.columns]
    if name in FOUND_CLUSTERS or (name == "cluster" and (name not in columns or "silhouette" in columns)):
        raise InputError(
            "Clusters that were found in these data differ by construction, so p-values between them would mean "
            "nothing (compare.by). Describe them with markers instead. If the groups come from other data, give their "
            "column another name."
        )
