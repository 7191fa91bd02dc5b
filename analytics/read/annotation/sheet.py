"""Finds a sheet's header, once it is known which column holds the names and where they start."""

import re
from dataclasses import dataclass

import polars as pl

from analytics.phrases import counted
from analytics.read.cells import NUMBER
from analytics.read.contents import TOP_ROWS
from analytics.read.grid import column_names
from analytics.read.vocabulary import LENGTH, SAMPLE_TRAIT, Names, describes_genes, names_the_rows

TITLE_OF_NAMES = Names("files?|filenames?|txnames?|txid")
# "None" is not among them: it is a treatment.
ABSENT = ["NA", "#N/A", "N/A", "NaN", "<NA>"]


@dataclass(frozen=True)
class Sheet:
    """Titled columns, with the rows numbered as before, so the header and what is above it are still there."""

    keys: pl.Series
    others: list[pl.Series]
    # The first row under the header. It is 0 where there is no header.
    start: int


def is_title_of_names(cell: str | None) -> bool:
    return cell is not None and (names_the_rows(cell) or cell in TITLE_OF_NAMES)


def titled(columns: list[pl.Series], key: int, first_match: int, notes: list[str], what: str) -> Sheet:
    """The header is among the rows above `first_match`, with titles, comments and the rows that matched nothing."""
    above = range(min(first_match, TOP_ROWS))
    likeness = {row: _likeness_to_a_header(columns, key, row, first_match) for row in above}
    row = max(above, key=likeness.__getitem__, default=None)
    if row is None or not likeness[row][0]:
        start, header = 0, [""] * len(columns)
    else:
        start, header = row + 1, [(column[row] or "") for column in columns]
        header[0] = header[0].lstrip("# ")
        if row:
            notes.append(f"Skipped {counted(row, 'line')} above the header of {what}.")
    # polars would take a title between ^ and $ for a pattern.
    names = column_names([re.sub(r"(?s)^\^(.*)\$$", r"(\1)", title) for title in header])
    others = [
        column.replace(ABSENT, None).alias(names[at])
        for at, column in enumerate(columns)
        if at != key and not (start and not header[at] and numbers_the_rows(column[start:]))
    ]
    return Sheet(columns[key].alias(names[key]), others, start)


def numbers_the_rows(cells: pl.Series) -> bool:
    """Whether the cells count up from 0 or 1, as the row names that R and pandas write do."""
    numbers = cells.cast(pl.Int64, strict=False)
    return len(numbers) > 1 and numbers[0] in (0, 1) and bool((numbers.diff()[1:] == 1).fill_null(False).all())


def _likeness_to_a_header(columns: list[pl.Series], key: int, row: int, first_match: int) -> tuple[int, ...]:
    """Compared in order; the first part says whether the row could be the header at all."""
    corner, first_name = columns[key][row], columns[key][first_match]
    filled = [(column[row], column) for at, column in enumerate(columns) if at != key and column[row]]
    known = is_title_of_names(corner) + sum(_is_known_title(cell) for cell, _ in filled)
    recurs = any(NUMBER.match(cell) or (column[first_match:] == cell).any() for cell, column in filled)
    is_like_a_name = corner is not None and _shape(corner) == _shape(first_name)
    is_possible = bool(filled) and (is_title_of_names(corner) or not (is_like_a_name or (recurs and not known)))
    is_prose = (columns[0][row] or "").startswith("# ") or (columns[0][row] or "").endswith(":")
    return is_possible, not is_prose, len(filled) == len(columns) - 1, known, len(filled), corner is not None


def _is_known_title(cell: str) -> bool:
    return cell in SAMPLE_TRAIT or cell in LENGTH or describes_genes(cell)


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)
