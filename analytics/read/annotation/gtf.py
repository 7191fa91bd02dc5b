"""A GTF annotation as a table of genes and one of transcripts."""

import re
from collections.abc import Iterator

import polars as pl

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.annotation.columns import opening_text
from analytics.read.files import opened
from analytics.read.inputs import InputFile
from analytics.read.size import check_unpacked_size

FEATURE_LINE = re.compile(r"(?m)^(?:[^\t\n]+\t){3}\d+\t\d+\t[^\t\n]+\t[-+.?]\t[012.]\t(.*)")
BLOCK_BYTES = 16_000_000
FIELDS = {"sequence": 0, "feature": 2, "start": 3, "end": 4, "attributes": 8}
# Each column, and what GENCODE, Ensembl, NCBI and StringTie call it.
ATTRIBUTES = {
    "gene_id": "gene_id",
    "gene_name": "gene_name|gene|ref_gene_name",
    "gene_biotype": "gene_biotype|gene_type",
    "transcript_id": "transcript_id",
    "transcript_biotype": "transcript_biotype|transcript_type",
}


def is_gtf(file: InputFile) -> bool:
    return FEATURE_LINE.search(opening_text(file)) is not None


def genes_and_transcripts(file: InputFile) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each has its IDs first and a `length`. Only the exons' places and names are held, never the file's text."""
    features = pl.concat(_features(block, first_line) for block, first_line in _blocks(file))
    exons = features.filter(pl.col("feature") == "exon", pl.col("gene_id").is_not_null())
    if exons.is_empty():
        raise InputError(
            'It has no "exon" lines with a gene_id, as a GTF file has. If it is GFF3, download the GTF of the same '
            "release, or convert it with gffread -T."
        )
    genes = _described(features, "gene_id", ["gene_name", "gene_biotype"])
    transcripts = _described(features, "transcript_id", ["gene_id", "transcript_biotype"]).join(genes, "gene_id")
    return (
        genes.join(_lengths(exons, "gene_id"), "gene_id", how="left", maintain_order="left"),
        transcripts.join(_lengths(exons, "transcript_id"), "transcript_id", how="left"),
    )


def _blocks(file: InputFile) -> Iterator[tuple[bytes, int]]:
    """Whole lines, some megabytes at a time, with the number of the first."""
    size, line = 0, 1
    with opened(file) as stream:
        while block := stream.read(BLOCK_BYTES) + stream.readline(BLOCK_BYTES):
            size += len(block)
            check_unpacked_size(size)
            if b"\0" in block:
                raise InputError("It holds binary data, or is in UTF-16. Give the GTF file as it was downloaded.")
            yield block, line
            line += block.count(b"\n")


def _features(block: bytes, first_line: int) -> pl.DataFrame:
    text = block.decode("utf-8-sig", errors="replace")
    lines = pl.Series("text", [text]).str.split("\n").explode().to_frame().with_row_index("line", first_line)
    fields = pl.col("text").str.split("\t")
    rows = (
        lines.lazy()
        .filter(~pl.col("text").str.contains(r"^(?:#|\s*$|track |browser )"))
        .with_columns(fields.list.get(at, null_on_oob=True).alias(name) for name, at in FIELDS.items())
        .with_columns(pl.col("start", "end").cast(pl.UInt32, strict=False).cast(pl.Int64))
        .collect()
    )
    is_sound = pl.col("attributes").is_not_null() & (pl.col("start") <= pl.col("end")).fill_null(False)
    for line, faulty in rows.filter(~is_sound).select("line", "text").head(1).rows():
        raise InputError(
            f"Line {line:,} ({quoted(faulty)}) is not nine fields between tabs, with a start and then an end. The file "
            "may be cut off; download it again."
        )
    named = (_attribute(spellings).alias(name) for name, spellings in ATTRIBUTES.items())
    wanted = rows.filter(pl.col("feature").is_in(["gene", "transcript", "exon"]))
    # As categories, the names no longer keep the block's text in memory.
    return wanted.select("sequence", "feature", "start", "end", *named).cast({pl.String: pl.Categorical})


def _attribute(spellings: str) -> pl.Expr:
    pattern = rf'(?:^|[; ])(?:{spellings}) +("[^"]*"|[^;" ]+)'
    return pl.col("attributes").str.extract(pattern).str.strip_chars('"\r ').replace("", None)


def _described(features: pl.DataFrame, key: str, traits: list[str]) -> pl.DataFrame:
    return features.drop_nulls(key).group_by(key, maintain_order=True).agg(pl.col(traits).drop_nulls().first())


def _lengths(exons: pl.DataFrame, key: str) -> pl.DataFrame:
    """The bases that any exon covers. A gene that is on both X and Y, or also on a patch, is counted once."""
    covered_to = pl.col("end").cum_max().shift(fill_value=0)
    new_bases = (pl.col("end") - pl.max_horizontal(pl.col("start") - 1, covered_to)).clip(lower_bound=0)
    copies = exons.select(key, "sequence", "start", "end").sort("start").group_by(key, "sequence")
    return copies.agg(length=new_bases.sum()).group_by(key).agg(pl.col("length").max())
