"""From cells to a matrix of numbers, refusing every cell that is neither a number nor missing."""

from collections.abc import Iterator
from typing import NoReturn

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.read.cells import GROUP_MARKS, NUMBER_WITH, Sort, is_missing, sort_of, text_blocks
from analytics.read.decimal import Decimal
from analytics.read.grid import Grid
from analytics.table import Matrix

# Unreadable cells are marked as infinite, so that one search finds them together with the true infinities.
UNREADABLE = np.inf


def read_numbers(grid: Grid, positions: list[int], ids: pl.Series, decimal: Decimal) -> Matrix:
    """The columns at these positions, NaN where a cell is missing."""
    values = _converted(grid.at(positions), decimal)
    with np.errstate(all="ignore"):
        suspects = np.flatnonzero(~np.isfinite(values.sum(axis=0)))
    faults = list(_faults(values, suspects.tolist()))
    if faults:
        row, place, _ = min(faults)
        _refuse(grid, row, positions[place], ids[row], total=sum(count for *_, count in faults), decimal=decimal)
    return values


def readable_numbers(columns: list[pl.Series], decimal: Decimal) -> Matrix:
    """As `read_numbers`, for a look at columns that may not be numbers: what cannot be read is NaN."""
    values = _converted(columns, decimal)
    values[np.isinf(values)] = np.nan
    return values


def _converted(columns: list[pl.Series], decimal: Decimal) -> Matrix:
    parsed = [place for place, column in enumerate(columns) if column.dtype == pl.Float64]
    # polars joins the chunks of a parsed file soonest, but copies twice the columns that are views of one array.
    if len(parsed) == len(columns) and columns[0].n_chunks() > 1:
        return np.asfortranarray(pl.DataFrame(columns).to_numpy(order="fortran", writable=True))
    values = np.empty((len(columns[0]), len(columns)), order="F")
    for place in parsed:
        values[:, place] = columns[place].to_numpy()
    for places, cells in text_blocks(columns):
        values[:, places] = _parsed(cells, decimal).reshape((-1, len(places)), order="F")
    return values


def _parsed(cells: pl.Series, decimal: Decimal) -> Matrix:
    plain = (cells if decimal == "." else cells.str.replace(",", ".", literal=True)).cast(pl.Float64, strict=False)
    unread = plain.is_null()
    if decimal == ",":
        unread |= cells.str.contains(".", literal=True)
    values = plain.to_numpy(writable=True)
    rest = cells.filter(unread)
    group = "," if decimal == "." else "."
    respelling = dict.fromkeys(group + GROUP_MARKS, "") | {decimal: ".", "−": "-"}
    respelled = rest.str.replace_many(respelling).cast(pl.Float64, strict=False).to_numpy()
    is_number = rest.str.contains(NUMBER_WITH[decimal]).fill_null(False).to_numpy()
    values[unread.to_numpy()] = np.select([is_number, is_missing(rest).to_numpy()], [respelled, np.nan], UNREADABLE)
    return values


def _faults(values: Matrix, suspects: list[int]) -> Iterator[tuple[int, int, int]]:
    """For each column with unreadable cells: the row of the first, the column's place, and how many there are."""
    for place in suspects:
        rows = np.flatnonzero(np.isinf(values[:, place]))
        if len(rows):
            yield int(rows[0]), place, len(rows)


def _refuse(grid: Grid, row: int, position: int, row_id: str, *, total: int, decimal: Decimal) -> NoReturn:
    [text] = grid.row_text(row, [position])
    if pl.Series([text]).cast(pl.Float64, strict=False).is_infinite().any():
        fault = "is infinite, and infinity cannot be analysed"
    elif sort_of(text) == Sort.NUMBER:
        fault = f"is not a number when the decimal mark is {quoted(decimal)} (read.decimal)"
    else:
        fault = "is not a number"
    message = (
        f"Row {grid.row_numbers[row]:,} ({quoted(row_id)[1:-1]}), column {quoted(grid.names[position])}: "
        f"{quoted(text)} {fault}. Correct the cell, or leave it empty if it is missing."
    )
    if total > 1:
        message += (
            f" The table has {counted(total - 1, 'more such cell')}. A column that holds no values belongs in "
            "read.annotation_columns, and such a row in read.ignore_rows."
        )
    raise InputError(message)
