"""Joins gene information, from a table or a GTF file, to the table's genes."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.adding import extended, refusals_about, with_columns
from analytics.read.annotation.columns import text_columns
from analytics.read.annotation.containers import unpacked
from analytics.read.annotation.gene_ids import spellings_in
from analytics.read.annotation.gtf import genes_and_transcripts, is_gtf
from analytics.read.annotation.lengths import lengths_in, look_like_lengths
from analytics.read.annotation.sheet import Sheet, is_title_of_names, numbers_the_rows, titled
from analytics.read.contents import TOP_ROWS
from analytics.read.inputs import Input, InputFile
from analytics.read.reading import Reading
from analytics.read.vocabulary import IDENTIFIER, LENGTH, describes_genes
from analytics.table import Vector

ORIGIN = "the gene information"
GENE_ID = r"^(?:ENS[A-Z]*G\d|FBgn|WBGene)"


def with_gene_info(reading: Reading, info: Input) -> Reading:
    """Add annotation to the genes, and lengths unless the table has its own. Unmatched genes get nulls."""
    table = reading.table
    notes: list[str] = []
    with refusals_about("Gene information", info), unpacked(info) as source:
        if isinstance(source, InputFile) and is_gtf(source):
            sheet, spellings = _from_gtf(source, table.gene_ids)
        else:
            sheet, spellings = _from_table(text_columns(source, notes), table.gene_ids, notes)
        notes.extend(_notes_on_the_join(sheet, spellings, table.gene_ids))
        # The coding part is a gene's length only for want of another.
        offered = sorted((cells for cells in sheet.others if cells.name in LENGTH), key=_is_coding_length)
        if offered and table.lengths is None:
            table = replace(table, lengths=_lengths(sheet, offered[0], spellings, notes))
        elif offered:
            notes.append(f"The table's own lengths are used, not those of {ORIGIN} (read.ignore_columns).")
    added = [_joined(sheet, cells, spellings) for cells in sheet.others if cells.name not in LENGTH]
    genes = with_columns(table.genes, [cells for cells in added if cells.null_count() < len(cells)], ORIGIN, notes)
    return extended(reading, replace(table, genes=genes), info, notes)


def _from_gtf(file: InputFile, ids: pl.Series) -> tuple[Sheet, pl.Series]:
    genes, transcripts = (frame.cast(pl.String) for frame in genes_and_transcripts(file))
    choices = [(genes, "gene_id"), (transcripts, "transcript_id"), (genes, "gene_name")]
    best, spellings = _best_key([frame[key] for frame, key in choices], ids)
    frame, key = choices[best]
    return Sheet(frame[key], frame.drop(key).get_columns(), 0), spellings


def _from_table(columns: list[pl.Series], ids: pl.Series, notes: list[str]) -> tuple[Sheet, pl.Series]:
    key, spellings = _best_key([cells if _may_be_ids(cells) else cells.clear() for cells in columns], ids)
    is_match = columns[key].is_in(spellings.drop_nulls().implode()).fill_null(False)
    sheet = titled(columns, key, is_match.arg_true()[0], notes, ORIGIN)
    return (sheet if sheet.start else _with_guessed_titles(sheet, notes)), spellings


def _may_be_ids(cells: pl.Series) -> bool:
    """Lengths, positions and row numbers would match Entrez IDs by chance."""
    title = next((cell for cell in cells[:TOP_ROWS] if cell and (cell in LENGTH or describes_genes(cell))), None)
    if title is None or title in IDENTIFIER:
        return is_title_of_names(cells[0]) or not (cells[0] is None and numbers_the_rows(cells[1:]))
    return is_title_of_names(title) or not cells[-TOP_ROWS:].str.contains("^[0-9]+$").any()


def _best_key(columns: list[pl.Series], ids: pl.Series) -> tuple[int, pl.Series]:
    """The place of the column that matches the most IDs, and each ID as it is spelled there."""
    found = [spellings_in(cells, ids) for cells in columns]
    best = min(range(len(found)), key=lambda at: (found[at].null_count(), -(found[at] == ids).sum()))
    if found[best].null_count() == len(ids):
        examples = [name for cells in columns[:3] for name in cells.drop_nulls().tail(1)]
        raise InputError(
            f"None of the table's IDs, such as {quoted(ids[0])}, is in it: it has names like {listed(examples)}. Give "
            "a file for the same species, with the kind of ID that the table uses."
        )
    return best, found[best]


def _with_guessed_titles(sheet: Sheet, notes: list[str]) -> Sheet:
    """Two files commonly come without a header: genes with their lengths, and transcripts with their genes."""
    others = list(sheet.others)
    if len(others) == 1 and look_like_lengths(others[0]):
        others[0] = others[0].alias("length")
    elif sheet.keys.name == "column_1" and not sheet.keys.str.contains(GENE_ID).any():
        others[0] = others[0].alias("gene_id")
    names = listed([cells.name for cells in others])
    notes.append(f"The gene information has no header, so it is read as {names}; add a header if that is wrong.")
    return replace(sheet, others=others)


def _notes_on_the_join(sheet: Sheet, spellings: pl.Series, ids: pl.Series) -> list[str]:
    loose = int((spellings != ids).sum())
    manner = f", {loose:,} of them ignoring case and versions" if loose else ""
    notes = [
        f"The gene information matches {spellings.count():,} of {counted(len(ids), 'ID')} in its column "
        f"{quoted(sheet.keys.name)}{manner}."
    ]
    if unmatched := ids.filter(spellings.is_null()).to_list():
        notes.append(f"The gene information has no row that is clearly about {listed(unmatched)}.")
    return notes


def _is_coding_length(cells: pl.Series) -> bool:
    return cells.name.lower().startswith("cds")


def _distinct(sheet: Sheet, cells: pl.Series, spellings: pl.Series) -> pl.DataFrame:
    """Each matched key with each of its values once. BioMart repeats a gene's row for each transcript or term."""
    rows = pl.DataFrame({"key": sheet.keys, "cell": cells})[sheet.start :].drop_nulls()
    return rows.filter(pl.col("key").is_in(spellings.drop_nulls().implode())).unique(maintain_order=True)


def _looked_up(rows: pl.DataFrame, summary: pl.Expr, spellings: pl.Series) -> pl.Series:
    found = rows.group_by("key").agg(summary)
    return spellings.to_frame("key").join(found, "key", how="left", maintain_order="left")["cell"]


def _joined(sheet: Sheet, cells: pl.Series, spellings: pl.Series) -> pl.Series:
    return _looked_up(_distinct(sheet, cells, spellings), pl.col("cell").str.join("; "), spellings).alias(cells.name)


def _lengths(sheet: Sheet, cells: pl.Series, spellings: pl.Series, notes: list[str]) -> Vector:
    rows = _distinct(sheet, cells, spellings)
    numbers = lengths_in(rows["cell"].alias(cells.name), rows["key"])
    rows = rows.with_columns(cell=numbers).filter(np.nan_to_num(numbers) > 0)
    notes.append(f"The gene lengths are the {quoted(cells.name)} of {ORIGIN}.")
    if several := rows["key"].filter(rows["key"].is_duplicated()).unique(maintain_order=True).to_list():
        notes.append(f"The gene information has several lengths for {listed(several)}; their median is used.")
    return _looked_up(rows, pl.col("cell").median(), spellings).to_numpy()
