"""What every format is turned into, before any rule about rows and columns is applied."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import polars as pl

from analytics.read.reading import Role
from analytics.recipe.read import Kind, Missing
from analytics.table import Indices, Mask, made_unique

# Result files put an apostrophe before text that a spreadsheet would run as a formula.
GUARDED_FORMULA = r"^'([-=+@])"


@dataclass(frozen=True)
class Grid:
    """Cells under a header.

    `header` is empty text where a column has no name. Each column of `cells` is String, as written, or numbers where
    they are already parsed. `row_numbers` are the ones that the user sees in an editor or a spreadsheet.
    """

    header: list[str]
    cells: pl.DataFrame
    row_numbers: Indices
    # What the format itself settles.
    has_row_names: bool = False
    kind: Kind | None = None
    missing: Missing | None = None
    # One for each column. The rules about names apply only where the format gives none.
    roles: list[Role] | None = None
    may_have_annotation_rows: bool = True
    # What the file says about its columns outside the grid: by title, a cell for each column.
    column_annotation: dict[str, list[str | None]] = field(default_factory=dict)
    # The grid was put together with genes in rows, however the files hold them.
    is_oriented: bool = False
    of_cells: bool = False
    # The lines above the header.
    preamble: list[str] = field(default_factory=list)
    # If the numbers were parsed with decimal commas, the one that showed it, as written.
    decimal_comma: str | None = None
    # As in a Reading.
    choices: dict[str, list[str]] = field(default_factory=dict)
    dropped: dict[str, str] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        return column_names(self.header)

    @cached_property
    def columns(self) -> list[pl.Series]:
        return self.cells.get_columns()

    def at(self, positions: Iterable[int]) -> list[pl.Series]:
        return [self.columns[position] for position in positions]

    @cached_property
    def _texts(self) -> dict[int, pl.Series]:
        return {}

    def text(self, position: int) -> pl.Series:
        """A column as trimmed text, null where it is empty."""
        if position not in self._texts:
            column = self.columns[position]
            if column.dtype != pl.String:
                column = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
            self._texts[position] = tidied(column)
        return self._texts[position]

    def row_text(self, row: int, positions: Iterable[int]) -> list[str]:
        return [cell_text(self.columns[position][row]) for position in positions]

    def keeping_rows(self, keep: Mask) -> Self:
        if keep.all():
            return self
        return replace(self, cells=self.cells.filter(pl.Series(keep)), row_numbers=self.row_numbers[keep])

    def slice(self, start: int, stop: int | None = None) -> Self:
        if start == 0 and stop is None:
            return self
        return replace(self, cells=self.cells[start:stop], row_numbers=self.row_numbers[start:stop])


def side_by_side(columns: Iterable[pl.Series]) -> pl.DataFrame:
    """Columns as a Grid's cells."""
    return pl.DataFrame([column.alias(str(position)) for position, column in enumerate(columns)])


def column_names(header: list[str]) -> list[str]:
    """The names that options and messages use: one for each column, and no two alike."""
    names = tidied(pl.Series(header, dtype=pl.String))
    return made_unique(name or f"column_{number}" for number, name in enumerate(names, start=1))


def tidied(text: pl.Series) -> pl.Series:
    text = text.str.strip_chars().rechunk()
    if text.str.starts_with("'").any():
        text = text.str.replace(GUARDED_FORMULA, "${1}")
    return text.replace("", None) if (text == "").any() else text


def cell_text(cell: str | float | None) -> str:
    if isinstance(cell, int | float):
        return "" if math.isnan(cell) else repr(cell).removesuffix(".0")
    return (cell or "").strip()
