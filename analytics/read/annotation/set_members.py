"""Finds the members of gene sets among the table's genes."""

from dataclasses import dataclass

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.adding import refusals_about
from analytics.read.annotation.gene_ids import loosely
from analytics.read.annotation.gene_sets import read_gene_sets
from analytics.read.inputs import Input
from analytics.read.vocabulary import CHROMOSOME, GENE_TRAIT, Names

# With more, a column holds classes, not names. A gene has a few transcripts or probes.
MOST_ROWS_PER_NAME = 20
POSITION = Names("start|end|stop|pos")
WHOLE_NUMBER = r"^\d+$"
# GEO and our own gene information put several names in one cell.
BETWEEN_NAMES = r"\s*(?:///|;)\s*"
WAY_OUT = "Give sets for the same species and kind of ID, or add gene information with a column of the sets' IDs."


@dataclass(frozen=True)
class Members:
    """`pairs` has each `set`, as its place among the `names`, with each `row` of the table that is in it, once."""

    names: pl.Series
    pairs: pl.DataFrame
    # Each distinct ID of the sets (`gene`) with each `row` and `column` that it was found in, or with nulls.
    found: pl.DataFrame


def members_of_sets(source: Input, genes: pl.DataFrame, notes: list[str]) -> Members:
    spellings = _spellings(genes)
    with refusals_about("Gene sets", source):
        pairs = read_gene_sets(source, notes, spellings["loose"].unique())
        ids = pairs["gene"].unique(maintain_order=True)
        found = _found(ids, spellings)
        if found.is_empty():
            ours = list(dict.fromkeys(spellings.unique("column", maintain_order=True)["name"]))
            raise InputError(
                f"None of its {counted(len(ids), 'ID')}, such as {quoted(ids[len(ids) // 2])}, is in the table, whose "
                f"genes have names like {listed(ours, most=3)}. {WAY_OUT}"
            )
    names = pairs["set"].unique(maintain_order=True)
    numbered = pairs.with_columns(pl.col("set").cast(pl.Enum(names)).to_physical().cast(pl.Int32))
    matched = numbered.join(found.select("gene", "row"), "gene").select("set", "row").unique()
    return Members(names, matched, ids.to_frame().join(found, "gene", how="left", maintain_order="left"))


def _spellings(genes: pl.DataFrame) -> pl.DataFrame:
    """Every `name` that a `row` goes by, with its `column`."""
    parts = []
    for place, column in enumerate(genes.get_columns()):
        cells = column.alias("name")
        if place and cells.drop_nulls().n_unique() * MOST_ROWS_PER_NAME <= cells.count():
            continue
        names = cells.str.replace_all(BETWEEN_NAMES, "\0").str.split("\0").to_frame().with_row_index("row")
        names = names.explode("name").drop_nulls().with_columns(column=pl.lit(column.name))
        if place and any(column.name in titles for titles in (CHROMOSOME, POSITION, GENE_TRAIT)):
            # Positions would match Entrez IDs by chance.
            names = names.filter(~pl.col("name").str.contains(WHOLE_NUMBER))
        parts.append(names)
    spellings = pl.concat(parts)
    return spellings.with_columns(loose=loosely(spellings["name"]))


def _found(ids: pl.Series, spellings: pl.DataFrame) -> pl.DataFrame:
    """An ID takes its rows from the column that knows the most IDs, else from the next. There, its own case wins.

    Numbers count in that first column alone, since any column of numbers has a few by chance.
    """
    hits = pl.DataFrame({"gene": ids, "loose": loosely(ids)}).join(spellings, "loose", maintain_order="right")
    merits = hits.group_by("column", maintain_order=True).agg(merit=pl.col("gene").n_unique())
    ranks = merits.sort("merit", descending=True, maintain_order=True).with_row_index("rank")
    rank, is_exact = pl.col("rank"), pl.col("gene") == pl.col("name")
    return (
        hits.join(ranks, "column")
        .filter((rank == 0) | ~pl.col("gene").str.contains(WHOLE_NUMBER))
        .filter(rank == rank.min().over("gene"))
        .filter(is_exact | ~is_exact.any().over("gene"))
        .select("gene", "row", "column")
        .unique()
    )
