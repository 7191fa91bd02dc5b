"""Joins a sample sheet to the table's samples."""

from dataclasses import replace

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.adding import extended, refusals_about, with_columns
from analytics.read.annotation.cls import classes_from_cls, is_cls
from analytics.read.annotation.columns import text_columns
from analytics.read.annotation.containers import unpacked
from analytics.read.annotation.sample_key import Key, find_key, lies_on_its_side
from analytics.read.annotation.sample_names import Likeness
from analytics.read.annotation.sheet import Sheet, titled
from analytics.read.inputs import Input, InputFile
from analytics.read.reading import Reading

ORIGIN = "the sample sheet"
MOST_NAMED = 10
MANNERS = {Likeness.SPELLING: "ignoring case and punctuation", Likeness.PREFIX: "by how the names start"}


def with_sample_sheet(reading: Reading, sheet: Input) -> Reading:
    """Add the sheet's columns to the samples' annotation. A sample without a row gets nulls, and a note."""
    notes: list[str] = []
    with refusals_about("Sample sheet", sheet), unpacked(sheet) as source:
        if isinstance(source, InputFile) and is_cls(source):
            added = [classes_from_cls(source, reading, notes)]
        else:
            added = _joined_by_name(text_columns(source, notes), reading, notes)
    samples = with_columns(reading.table.samples, added, ORIGIN, notes)
    return extended(reading, replace(reading.table, samples=samples), sheet, notes)


def _joined_by_name(columns: list[pl.Series], reading: Reading, notes: list[str]) -> list[pl.Series]:
    samples = reading.table.sample_ids.to_list()
    options = reading.options
    left_out = options.ignore_rows if options.orientation == "genes_in_columns" else options.ignore_columns
    # Samples that were left out still claim their rows, or a sample with a like name could get them.
    claimants = list(dict.fromkeys([*samples, *left_out]))
    key = find_key(columns, claimants)
    if key and lies_on_its_side(columns, key, claimants):
        notes.append("The sample sheet has a column for each sample, so its rows are read as the annotation.")
        columns = [pl.Series(row, dtype=pl.String) for row in zip(*columns, strict=True)]
        key = find_key(columns, claimants)
    if key is None or key.rows.keys().isdisjoint(samples):
        raise _no_match(columns, samples)
    sheet = titled(columns, key.position, key.first_row, notes, ORIGIN)
    notes.extend(_notes_on_the_join(sheet, key, samples))
    rows = {sample: key.rows.get(sample, []) for sample in samples}
    added = [_agreed(column, rows, notes) for column in sheet.others]
    for column in added:
        _note_likely_typos(column, notes)
    return [column for column in added if column.null_count() < len(column)]


def _agreed(column: pl.Series, rows: dict[str, list[int]], notes: list[str]) -> pl.Series:
    """Each sample's cell, which is null where its rows disagree."""
    cells = column.to_list()
    found = {sample: {cells[row] for row in own} - {None} for sample, own in rows.items()}
    if torn := [sample for sample, values in found.items() if len(values) > 1]:
        notes.append(
            f"The sample sheet has several rows for {listed(torn)} that differ in {quoted(column.name)}, so it is "
            "left empty there."
        )
    return pl.Series(column.name, [values.pop() if len(values) == 1 else None for values in found.values()], pl.String)


def _note_likely_typos(column: pl.Series, notes: list[str]) -> None:
    values = column.drop_nulls().unique(maintain_order=True)
    if alike := values.filter(values.str.to_lowercase().is_duplicated()).to_list():
        notes.append(f"In the sample sheet's {quoted(column.name)}, {listed(alike)} count as different groups.")


def _notes_on_the_join(sheet: Sheet, key: Key, samples: list[str]) -> list[str]:
    pairs = {sample: key.pairs[sample] for sample in samples if sample in key.pairs}
    notes = [
        f"The sample sheet describes {len(pairs):,} of {counted(len(samples), 'sample')}, named in its column "
        f"{quoted(sheet.keys.name)}."
    ]
    if not sheet.start:
        notes.append("The sample sheet has no header, so its columns are named by number.")
    for likeness, manner in MANNERS.items():
        if alike := [sample for sample, (_, found) in pairs.items() if found == likeness]:
            notes.append(
                f"Matched {counted(len(alike), 'sample')} to the sheet {manner}, such as {quoted(alike[0])} to "
                f"{quoted(pairs[alike[0]][0])}."
            )
    if unmatched := [sample for sample in samples if sample not in pairs]:
        notes.append(
            f"No row of the sample sheet is clearly about {listed(unmatched, most=MOST_NAMED)}; write such names "
            "there as the table does."
        )
    used = {name for name, _ in key.pairs.values()}
    if unused := [name for name in dict.fromkeys(sheet.keys[sheet.start :]) if name and name not in used]:
        notes.append(f"The sample sheet's rows for {listed(unused)} match no sample and are not used.")
    return notes


def _no_match(columns: list[pl.Series], samples: list[str]) -> InputError:
    likeliest = max(columns, key=lambda column: column.n_unique()).drop_nulls()
    return InputError(
        f"No row is clearly about any of the samples {listed(samples, most=MOST_NAMED)}: it has names like "
        f"{quoted(likeliest[-1])}. Give it a row for each sample, with the name as the table writes it."
    )
