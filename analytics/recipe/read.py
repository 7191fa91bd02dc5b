from collections.abc import Iterator
from typing import Literal

from analytics.phrases import counted, listed, quoted
from analytics.recipe.base import Options, option
from analytics.recipe.citations import Statement

Kind = Literal["counts", "abundance", "intensities", "logged", "single_cell", "measurements", "distances"]
COUNTED_KINDS: tuple[Kind, ...] = ("counts", "single_cell")
Orientation = Literal["genes_in_rows", "genes_in_columns"]
Missing = Literal["impute", "zero", "drop"]
Strand = Literal["unstranded", "forward", "reverse"]

KINDS: dict[str, str] = {
    "counts": "Read counts",
    "abundance": "Abundance (TPM, FPKM, CPM)",
    "intensities": "Array intensities, not logged",
    "logged": "Logged or scaled values",
    "single_cell": "Single-cell counts",
    "measurements": "Measurements, not expression",
    "distances": "Distance matrix",
}
KINDS_IN_METHODS: dict[str, str] = {
    "counts": "read counts",
    "abundance": "abundances",
    "intensities": "array intensities",
    "logged": "logged or scaled values",
    "single_cell": "single-cell counts",
    "measurements": "measurements",
    "distances": "distances",
}
MEASUREMENT_NOUNS = {"genes": "features", "samples": "objects"}
FROM_THE_FILE = "Found from the file"


def noun_for(objects: str, kind: Kind | None, *, cells: bool = False) -> str:
    """What the pages call the genes or the samples of a table of this kind. `cells` may have been logged."""
    if kind in ("measurements", "distances"):
        return MEASUREMENT_NOUNS[objects]
    return "cells" if (cells or kind == "single_cell") and objects == "samples" else objects


class Read(Options):
    """How the table is read. An option that is left out is found from the file."""

    kind: Kind | None = option(
        None, "Kind of values", "The recommended recipe follows from this.", labels=KINDS, empty=FROM_THE_FILE
    )
    orientation: Orientation | None = option(
        None,
        "Orientation",
        "Whether each row or each column is a gene.",
        labels={"genes_in_rows": "Genes in rows", "genes_in_columns": "Genes in columns"},
        empty=FROM_THE_FILE,
    )
    sheet: str | None = option(
        None, "Worksheet", "Which sheet of a workbook holds the table.", empty=FROM_THE_FILE, names_of="sheet"
    )
    layer: str | None = option(
        None, "Layer", "Which matrix of an h5ad file is read.", empty=FROM_THE_FILE, names_of="layer"
    )
    strand: Strand | None = option(
        None,
        "Strand",
        "Which of STAR's three columns of counts is read.",
        labels={"unstranded": "Unstranded", "forward": "Forward (first read)", "reverse": "Reverse (second read)"},
        empty=FROM_THE_FILE,
        advanced=True,
    )
    id_column: str | None = option(
        None, "ID column", "The column that names the rows.", empty=FROM_THE_FILE, advanced=True
    )
    length_column: str | None = option(
        None,
        "Length column",
        "The column of gene lengths in bases, for FPKM and TPM.",
        empty=FROM_THE_FILE,
        advanced=True,
    )
    sample_columns: list[str] = option(
        [], "Sample columns", "Columns to read as values, whatever their names suggest.", advanced=True
    )
    annotation_columns: list[str] = option(
        [], "Annotation columns", "Columns to carry along as text, never analysed.", advanced=True
    )
    ignore_columns: list[str] = option(
        [], "Columns to leave out", "Names in the file, such as an outlier sample.", advanced=True
    )
    ignore_rows: list[str] = option([], "Rows to leave out", "Names in the file, one per line.", advanced=True)
    decimal: Literal[".", ","] | None = option(
        None,
        "Decimal mark",
        "Settles whether 1,200 is a little over one or over a thousand.",
        labels={".": "Point (1.5)", ",": "Comma (1,5)"},
        empty=FROM_THE_FILE,
        advanced=True,
    )
    duplicates: Literal["keep", "sum", "mean"] = option(
        "keep",
        "Repeated IDs",
        "What to do with rows that have the same ID.",
        labels={"keep": "Keep each, with a suffix", "sum": "Add them up", "mean": "Average them"},
        advanced=True,
    )
    sum_by: str | None = option(
        None,
        "Sum rows by",
        "Adds up the rows that share this annotation, such as the transcripts of a gene.",
        empty="Not summed",
        names_of="gene_column",
        advanced=True,
    )
    missing: Missing | None = option(
        None,
        "Missing values",
        "Imputing gives a gene that misses at most 20% its own mean, for the analysis only.",
        labels={"impute": "Impute", "zero": "Read as zero", "drop": "Drop genes that have any"},
        empty=FROM_THE_FILE,
        advanced=True,
    )

    def methods_statements(self, gene: str) -> Iterator[Statement]:
        """The options that change which values are analysed, not those that only say how the file is laid out."""
        merged = {"keep": "", "sum": "summed", "mean": "averaged"}[self.duplicates]
        steps = [
            (self.sheet, f"The worksheet {quoted(self.sheet or '')} was read."),
            (self.layer, f"The layer {quoted(self.layer or '')} was read."),
            (self.strand, f"STAR's {self.strand} counts were used."),
            (self.length_column, f"Gene lengths were taken from the column {quoted(self.length_column or '')}."),
            (self.annotation_columns, _left_out(self.annotation_columns, "column", "kept as annotation only")),
            (self.ignore_columns, _left_out(self.ignore_columns, "column", "excluded")),
            (self.ignore_rows, _left_out(self.ignore_rows, "row", "excluded")),
            (merged, f"Rows with the same ID were {merged}."),
            (self.missing == "zero", "Any missing values were read as zero."),
            (self.missing == "drop", f"Any {gene}s with missing values were removed."),
            (self.sum_by, f"Rows were summed by {quoted(self.sum_by or '')}."),
        ]
        return (Statement(sentence) for chosen, sentence in steps if chosen)


def _left_out(names: list[str], noun: str, fate: str) -> str:
    return f"Of the input, {counted(len(names), noun)} ({listed(names)}) {'was' if len(names) == 1 else 'were'} {fate}."
