"""The rules about genes, applied once they are the rows of a table: totals, repeated IDs and missing values."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed
from analytics.read.grid import Grid
from analytics.read.kind import guess_kind, guess_kind_of_cells
from analytics.read.matrices.stored import ONLY_ZEROS, note_empty_cells
from analytics.read.numbers import column_blocks
from analytics.read.vocabulary import NOT_A_GENE
from analytics.recipe.read import Missing, Read
from analytics.table import Mask, Table, made_unique
from analytics.threads import in_order

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|fev|abr|ago|set|out|dez|dic|mrz|mär|okt)"
DATE = (
    rf"(?i)^(?:\d\d?[-/ .]+{_MONTH}\.?(?:[-/ ]\d{{2,4}})?|(?:mar|sep|dec|oct|nov|feb|apr)-\d\d"
    r"|(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d\.\d\d\.\d{4})(?:[ T]00:00(?::00)?)?)$"
)
# A spreadsheet's day numbers for the years 2000 to 2036.
DAY_NUMBER = r"^(?:3[6-9]|4[0-9])[0-9]{3}$"
GENE_ID = r"^(?:ENS[A-Z]*[GT]\d{6,}|FBgn\d+|WBGene\d+|AT[1-5CM]G\d{5}|\d+_(?:[a-z]_)?at$|ILMN_\d+)"


def settle_genes(table: Table, grid: Grid, options: Read, notes: list[str]) -> tuple[Table, Read, dict[str, str]]:
    """The finished table, the options with what was found filled in, and the reason for each gene that was dropped."""
    if (options.kind or grid.kind) not in ("measurements", "distances"):
        table = _without_non_genes(table, notes)
        _note_odd_ids(table, notes)
    if options.kind == "single_cell":
        table = _without_empty_cells(table, notes)
    # One pass answers two questions, since a minimum is NaN if any value is missing.
    lowest = np.min(list(in_order(lambda block: table.values[:, block].min(), column_blocks(table.values))))
    is_complete = not np.isnan(lowest)
    if not is_complete:
        lowest = np.fmin.reduce(table.values, axis=None)
    if np.isnan(lowest):
        raise InputError("Every value in the table is missing, so there is nothing to analyse.")
    guess = guess_kind_of_cells if grid.of_cells else guess_kind
    kind = options.kind or grid.kind or guess(table.values, lowest, notes)
    missing = options.missing or grid.missing or "impute"
    table = _with_unique_names(table, options, notes)
    dropped = dict(grid.dropped)
    if not is_complete:
        ids = table.gene_ids
        table = _with_missing_rule(table, missing, notes)
        dropped |= dict.fromkeys(ids.filter(~ids.is_in(table.gene_ids.implode())), "has missing values (read.missing)")
    found = {"kind": kind, "orientation": options.orientation or "genes_in_rows", "missing": missing}
    table = replace(table, kind=kind, values=np.asfortranarray(table.values))
    return table, options.model_copy(update=found), dropped


def _without_non_genes(table: Table, notes: list[str]) -> Table:
    is_tally = table.gene_ids.str.contains(NOT_A_GENE)
    if not is_tally.any():
        return table
    names = table.gene_ids.filter(is_tally).to_list()
    notes.append(f"Left out the totals {listed(names)}, which are not genes; rename one to keep it.")
    return _keeping(table, ~is_tally.to_numpy(), f"The table holds only totals, such as {listed(names)}, and no genes.")


def _without_empty_cells(table: Table, notes: list[str]) -> Table:
    """Stored matrices lose theirs before they are held in memory, and every other format here."""
    keep = np.array([np.fmax.reduce(np.abs(cell)) > 0 for cell in table.values.T])
    if not keep.any():
        raise InputError(ONLY_ZEROS)
    note_empty_cells(table.sample_ids.filter(~keep).to_list(), notes)
    return table if keep.all() else replace(table, values=table.values[:, keep], samples=table.samples.filter(keep))


def _note_odd_ids(table: Table, notes: list[str]) -> None:
    ids = table.gene_ids
    is_date = ids.str.contains(DATE)
    is_day_number = ids.str.contains(DAY_NUMBER)
    # Among IDs that are mostly numbers, such as Entrez's, these are IDs too.
    if is_day_number.any() and 2 * ids.str.contains("^[0-9]+$").sum() < len(ids):
        is_date |= is_day_number
    if dates := ids.filter(is_date).to_list():
        notes.append(
            f"A spreadsheet seems to have turned {counted(len(dates), 'gene name')} into dates: {listed(dates)}; "
            "they are kept as written, so correct them in the file if they matter."
        )
    if 2 * table.sample_ids.str.contains(GENE_ID).sum() > len(table.sample_ids):
        notes.append("The sample names look like gene IDs; if they are, change read.orientation.")


def _with_unique_names(table: Table, options: Read, notes: list[str]) -> Table:
    if repeated := _repeated(table.sample_ids):
        notes.append(f"Repeated sample names get a suffix such as _2: {listed(repeated)} (read.ignore_columns).")
        table = replace(table, samples=_with_suffixes(table.samples))
    repeated = _repeated(table.gene_ids)
    if not repeated:
        return table
    outcome = {
        "keep": "Rows with the same ID are all kept, with a suffix such as _2",
        "sum": "Rows with the same ID are added up, keeping the first one's annotation and length",
        "mean": "Rows with the same ID are averaged, keeping the first one's annotation and length",
    }[options.duplicates]
    notes.append(f"{outcome}: {listed(repeated)} (read.duplicates).")
    if options.duplicates == "keep":
        return replace(table, genes=_with_suffixes(table.genes))
    return merged_by_id(table, average=options.duplicates == "mean")


def _with_missing_rule(table: Table, rule: Missing, notes: list[str]) -> Table:
    missing = np.isnan(table.values)
    if not missing.any():
        return table
    incomplete = np.asarray(missing.any(axis=1))
    cells = counted(int(np.count_nonzero(missing)), "missing value")
    genes = counted(int(incomplete.sum()), "gene")
    if rule == "drop":
        notes.append(f"Left out {genes} with missing values (read.missing).")
        refusal = 'Every gene has a missing value, so none is left. Set read.missing to "impute" or "zero".'
        return _keeping(table, ~incomplete, refusal)
    if rule == "zero":
        notes.append(f"Read {cells} in {genes} as zero (read.missing).")
        table.values[missing] = 0
    else:
        notes.append(f"The table has {cells} in {genes} (read.missing).")
    return table


def _keeping(table: Table, keep: Mask, refusal_if_none: str) -> Table:
    if not keep.any():
        raise InputError(refusal_if_none)
    return table.keeping_genes(keep)


def _repeated(names: pl.Series) -> list[str]:
    if names.n_unique() == len(names):
        return []
    return names.filter(names.is_duplicated()).unique(maintain_order=True).to_list()


def _with_suffixes(frame: pl.DataFrame) -> pl.DataFrame:
    names = frame.to_series()
    return frame.with_columns(pl.Series(names.name, made_unique(names)))


def merged_by_id(table: Table, *, average: bool) -> Table:
    """Missing cells take no part, and a cell that all the rows miss stays missing."""
    merged = table.keeping_genes(table.gene_ids.is_first_distinct().to_numpy())
    groups = table.gene_ids.cast(pl.Enum(merged.gene_ids)).to_physical().to_numpy()
    for source, target in zip(table.values.T, merged.values.T, strict=True):
        known = ~np.isnan(source)
        sums = np.bincount(groups, np.where(known, source, 0))
        counts = np.bincount(groups, known)
        target[:] = np.where(counts > 0, sums / np.maximum(counts, 1) if average else sums, np.nan)
    if np.isinf(merged.values).any():
        raise InputError('The rows with the same ID are too large to add up. Set read.duplicates to "keep".')
    return merged
