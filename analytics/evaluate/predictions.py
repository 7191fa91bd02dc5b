"""Finds the actual and the predicted column in a file of predictions."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.cells import Sort, is_missing, sorts_of
from analytics.read.decimal import find_decimal
from analytics.read.formats import grid_of
from analytics.read.grid import Grid, side_by_side
from analytics.read.inputs import Input
from analytics.read.numbers import readable_numbers
from analytics.read.vocabulary import Names
from analytics.recipe.read import Read
from analytics.recipe.tools import ScoreColumns, called
from analytics.table import Vector

USUAL_NAMES = {
    "actual": Names("actual|observed|measured|truth|y?true|reference"),
    "predicted": Names("predicted|predictions?|y?pred"),
}
TOTALS = Names("(?:grand)?totals?|sum|mean|average")


@dataclass(frozen=True)
class Column:
    """Trimmed cells, none of them missing. `numbers` is NaN where a cell is not one."""

    name: str
    texts: pl.Series
    numbers: Vector
    rows: np.ndarray

    @property
    def is_numeric(self) -> bool:
        return not np.isnan(self.numbers).any()

    def require_numbers(self, way_out: str = "") -> Vector:
        if self.is_numeric:
            return self.numbers
        at = int(np.isnan(self.numbers).argmax())
        raise InputError(
            f"Row {self.rows[at]:,}, column {quoted(self.name)}: {quoted(self.texts[at])} is not a number like the "
            f"others. Correct the cell, or leave it empty if it is missing.{way_out}"
        )


def read_predictions(source: Input, options: ScoreColumns, notes: list[str]) -> list[Column]:
    """The actual and the predicted column, without the rows that lack either."""
    named = list(filter(None, (options.actual, options.predicted)))
    read = Read(id_column=options.actual, annotation_columns=named, decimal=options.decimal, sheet=options.sheet)
    grid = grid_of(source, read, notes)
    positions = _positions(grid, options, notes)
    grid = _without_totals(_with_first_row(grid, positions[0], notes), positions, notes)
    absent = [is_missing(grid.text(position)).to_numpy() for position in positions]
    if (lacking := absent[0] | absent[1]).all():
        raise InputError("No row has both an actual and a predicted value. Check the names of the two columns.")
    if lacking.any():
        notes.append(
            f"Left out {counted(lacking.sum(), 'row')} without an actual or a predicted value, the first being row "
            f"{grid.row_numbers[lacking][0]:,}."
        )
    grid = grid.keeping_rows(~lacking)
    numeric = [position for position in positions if (sorts_of(grid.text(position)) == Sort.NUMBER).any()]
    decimal = options.decimal or (find_decimal(grid, numeric, notes) if numeric else ".")
    numbers = readable_numbers(grid.at(positions), decimal).T
    return [
        Column(grid.names[position], grid.text(position), values, grid.row_numbers)
        for position, values in zip(positions, numbers, strict=True)
    ]


def _positions(grid: Grid, options: ScoreColumns, notes: list[str]) -> list[int]:
    given = {"actual": options.actual, "predicted": options.predicted}
    found = {role: _position(grid, role, name) for role, name in given.items()}
    filled = [at for at in range(grid.has_row_names, len(grid.names)) if grid.text(at).count()]
    others = [at for at in filled if at not in found.values()]
    positions = []
    for role, position in found.items():
        if position is None and (len(filled) != 2 or not others):
            raise InputError(f"{called(ScoreColumns, role)} must be given. The columns are {_columns(grid)}.")
        positions.append(others.pop(0) if position is None else position)
    if positions[0] == positions[1]:
        raise InputError(f"The actual and the predicted column are both {quoted(grid.names[positions[0]])}. Name two.")
    if not all(given.values()):
        actual, predicted = (quoted(grid.names[position]) for position in positions)
        notes.append(f"The column {actual} is taken as the actual values, and {predicted} as the predicted ones.")
    return positions


def _position(grid: Grid, role: str, name: str | None) -> int | None:
    if name in grid.names:
        if grid.header.count(name) > 1:
            raise InputError(f"Several columns are named {quoted(name)}. Give each a name of its own.")
        return grid.names.index(name)
    alike = [
        at
        for at, it in enumerate(grid.names)
        if (it.casefold() == name.casefold() if name else it in USUAL_NAMES[role])
    ]
    if name and len(alike) != 1:
        raise InputError(f"There is no column {quoted(name)} ({role}). The columns are {_columns(grid)}.")
    return alike[0] if len(alike) == 1 else None


def _columns(grid: Grid) -> str:
    return listed(grid.names, most=20)


def _without_totals(grid: Grid, positions: list[int], notes: list[str]) -> Grid:
    """A spreadsheet's last rows may sum up the others, and then say so in the first column."""
    if 0 in positions:
        return grid
    titles = grid.text(0)
    stop = len(titles)
    while stop and (titles[stop - 1] or "") in TOTALS and (titles == titles[stop - 1]).sum() == 1:
        stop -= 1
        notes.append(f"Left out row {grid.row_numbers[stop]:,}, {quoted(titles[stop])}; rename it to have it scored.")
    return grid.slice(0, stop)


def _with_first_row(grid: Grid, actual: int, notes: list[str]) -> Grid:
    """Columns of words that were pasted without a header lose their first row to it, which recurs as a class."""
    if not grid.header[actual] or not (grid.text(actual) == grid.header[actual]).any():
        return grid
    if grid.header[actual] in USUAL_NAMES["actual"]:
        return grid
    notes.append(f"The first row is scored too, since {quoted(grid.header[actual])} is a class and not a title.")
    cells = side_by_side(pl.concat([pl.Series([name]), grid.text(at)]) for at, name in enumerate(grid.header))
    return replace(grid, cells=cells, row_numbers=np.append(grid.row_numbers[0] - 1, grid.row_numbers))
