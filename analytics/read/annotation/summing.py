"""Adds up the rows that share an annotation, such as the transcripts of a gene."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.design import annotation_column, classes_of
from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.genes import merged_by_id
from analytics.read.reading import Reading
from analytics.table import Indices, Table, Vector

REFUSED_KINDS = {"logged": "logged or scaled values", "distances": "distances"}


def summed_by(reading: Reading) -> Reading:
    """Rows without the annotation are left out, as tximport does: kept, they would be transcripts among genes."""
    table, title = reading.table, reading.options.sum_by
    if title is None:
        return reading
    if table.kind in REFUSED_KINDS:
        raise InputError(
            f"The table holds {REFUSED_KINDS[table.kind]}, whose sum means nothing (read.sum_by). Give the counts or "
            "abundances, or correct read.kind."
        )
    names = annotation_column(table.genes, title, "read.sum_by", of="genes")
    lacking = table.gene_ids.filter(names.is_null()).to_list()
    if len(lacking) == len(names):
        raise InputError(f"No row has a {quoted(title)} to be summed by (read.sum_by). Choose another annotation.")
    rows = table.keeping_genes(names.is_not_null().to_numpy()) if lacking else table
    summed = _summed(rows, names.drop_nulls(), title)

    notes = [f"Summed {counted(len(rows.values), 'row')} into {len(summed.values):,} by {quoted(title)} (read.sum_by)."]
    if summed.lengths is not None:
        notes.append(
            "The length of a sum is the mean of its rows' lengths, weighted by their abundance in all samples."
        )
    if lacking:
        notes.append(
            f"Left out {counted(len(lacking), 'row')} with no {quoted(title)}: {listed(lacking)} (read.sum_by)."
        )
    if np.isnan(rows.values.min()):
        notes.append(
            "Missing cells add nothing to a sum, which is missing only where all its cells are (read.missing)."
        )
    dropped = reading.dropped | dict.fromkeys(lacking, f"no {title} to be summed by")
    return replace(reading, table=summed, notes=[*reading.notes, *notes], dropped=dropped)


def _summed(table: Table, names: pl.Series, title: str) -> Table:
    _, groups = classes_of(names)
    sums = merged_by_id(replace(table, genes=names.to_frame("id")), average=False)
    others = table.genes.get_columns()[1:]
    ids = sums.gene_ids.alias(next((column.name for column in others if column.name == title), title))
    agreed = (_agreed(column, groups) for column in others if column.name.casefold() != title.casefold())
    return replace(
        sums,
        values=np.asfortranarray(sums.values),
        genes=pl.DataFrame([ids, *(column for column in agreed if column.null_count() < len(column))]),
        lengths=None if table.lengths is None else _mean_lengths(table, table.lengths, groups),
    )


def _agreed(column: pl.Series, groups: Indices) -> pl.Series:
    known = pl.col("cell").drop_nulls()
    by_group = pl.DataFrame({"group": groups, "cell": column}).group_by("group", maintain_order=True)
    return by_group.agg(cell=pl.when(known.n_unique() == 1).then(known.first()))["cell"].alias(column.name)


def _mean_lengths(table: Table, lengths: Vector, groups: Indices) -> Vector:
    """Weighted by abundance, so that in the pooled samples a gene's TPM is the sum of its transcripts'."""
    is_known = lengths > 0
    lengths = np.where(is_known, lengths, 1)
    with np.errstate(all="ignore"):
        totals = np.nansum(table.values, axis=1).clip(min=0)
        weights = is_known * (totals / lengths if table.kind == "counts" else totals)
        is_unexpressed = np.bincount(groups, weights) == 0
        weights = np.where(is_unexpressed[groups], is_known, weights)
        return np.bincount(groups, weights * lengths) / np.bincount(groups, weights)
