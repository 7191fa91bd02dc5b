"""Which of the point and the comma is the decimal mark."""

from typing import Literal

import polars as pl

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.cells import NUMBER_WITH, text_blocks
from analytics.read.grid import Grid

type Decimal = Literal[".", ","]


def find_decimal(grid: Grid, positions: list[int], notes: list[str]) -> Decimal:
    """Let the numbers that can be read only one way decide for those, like 1,200, that can be read both ways."""
    if grid.decimal_comma:
        return _comma(grid.decimal_comma, notes)
    columns = grid.at(positions)
    undecided: list[pl.Series] = []
    for _, cells in text_blocks(columns):
        marked = cells.filter(cells.str.contains("[.,]"))
        with_point, with_comma = (marked.str.contains(NUMBER_WITH[mark]) for mark in ".,")
        points, commas = marked.filter(with_point & ~with_comma), marked.filter(with_comma & ~with_point)
        undecided.append(marked.filter(with_point & with_comma).unique(maintain_order=True))
        if len(commas) and len(commas) > len(points) + _fractions_already_read(columns):
            return _comma(commas[0], notes)
        if len(points):
            return "."
    either = pl.concat(undecided) if undecided else pl.Series(dtype=pl.String)
    if len(either) and not _fractions_already_read(columns):
        _refuse_if_in_doubt(grid, positions, either, notes)
    return "."


def _comma(example: str, notes: list[str]) -> Decimal:
    notes.append(f"The comma is read as the decimal mark, because of {quoted(example)} (read.decimal).")
    return ","


def _fractions_already_read(columns: list[pl.Series]) -> int:
    numbers = (column.drop_nans() for column in columns if column.dtype == pl.Float64)
    return sum(int((column != column.floor()).sum()) for column in numbers)


def _refuse_if_in_doubt(grid: Grid, positions: list[int], either: pl.Series, notes: list[str]) -> None:
    doubtful = either.filter(either.str.contains(",", literal=True))
    if doubtful.is_empty() and _points_may_group_thousands(grid.at(positions)):
        # A program that writes 7 rather than 7.000 would write 1.2 rather than 1.200, if that were a fraction.
        doubtful = either.filter(either.str.ends_with("0"))
        notes.append(f"The point in numbers like {quoted(either[0])} is read as the decimal mark (read.decimal).")
    if doubtful.is_empty():
        return
    text = doubtful[0]
    position, row = next((at, row) for at in positions if (row := grid.text(at).index_of(text)) is not None)
    raise InputError(
        f"Row {grid.row_numbers[row]:,}, column {quoted(grid.names[position])}: the "
        f"{'comma' if ',' in text else 'point'} in {quoted(text)} could mark decimals or thousands, and no other "
        'number tells which. Set read.decimal to "," if the file has decimal commas, or to "." if it has not.'
    )


def _points_may_group_thousands(columns: list[pl.Series]) -> bool:
    """Whether some whole numbers are written without a point, and none of those reaches a thousand."""
    small = False
    for _, cells in text_blocks(columns):
        if cells.str.contains("^-?[0-9]{4,}$").any():
            return False
        small = small or cells.str.contains("^-?[1-9][0-9]*$").any()
    return small
