"""From cells to a matrix of numbers, refusing every cell that is neither a number nor missing."""

from collections.abc import Iterator
from itertools import chain
from typing import NoReturn

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.read.cells import CELLS_PER_BLOCK, GROUP_MARKS, NUMBER_WITH, Sort, is_missing, sort_of, text_blocks
from analytics.read.decimal import Decimal
from analytics.read.grid import Grid
from analytics.table import Matrix
from analytics.threads import in_order, spans

# Unreadable cells are marked as infinite, so that one search finds them together with the true infinities.
UNREADABLE = np.inf


def read_numbers(grid: Grid, positions: list[int], ids: pl.Series, decimal: Decimal) -> Matrix:
    """The columns at these positions, NaN where a cell is missing."""
    values, suspects = _converted(grid.at(positions), decimal)
    faults = list(_faults(values, suspects))
    if faults:
        row, place, _ = min(faults)
        _refuse(grid, row, positions[place], ids[row], total=sum(count for *_, count in faults), decimal=decimal)
    return values


def readable_numbers(columns: list[pl.Series], decimal: Decimal) -> Matrix:
    """As `read_numbers`, for a look at columns that may not be numbers: what cannot be read is NaN."""
    values, _ = _converted(columns, decimal)
    values[np.isinf(values)] = np.nan
    return values


def _converted(columns: list[pl.Series], decimal: Decimal) -> tuple[Matrix, list[int]]:
    """The values, and the places of the columns that hold an infinity."""
    values = np.empty((len(columns[0]), len(columns)), order="F")
    for places, cells in text_blocks(columns):
        values[:, places] = _parsed(cells, decimal).reshape((-1, len(places)), order="F")

    def fill(block: slice) -> list[int]:
        suspects = []
        for place, column in enumerate(columns[block], block.start):
            if column.dtype != pl.String:
                values[:, place] = column.to_numpy()
            # Searched at once, while the column is still in the processor's cache.
            if not column.dtype.is_integer() and np.isinf(values[:, place]).any():
                suspects.append(place)
        return suspects

    return values, list(chain.from_iterable(in_order(fill, column_blocks(values))))


def column_blocks(values: Matrix) -> list[slice]:
    """Pieces of work that are large enough to hand to another core."""
    return spans(values.shape[1], max(1, CELLS_PER_BLOCK // max(1, len(values))))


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
