"""Puts the table together, with genes in rows, once every row and column has its role."""

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.decimal import Decimal
from analytics.read.grid import Grid, tidied
from analytics.read.numbers import read_numbers
from analytics.read.reading import Role
from analytics.read.roles import positions_of
from analytics.read.vocabulary import LENGTH
from analytics.recipe.read import Read
from analytics.table import Table, Vector, made_unique


def assemble(
    grid: Grid, ids: pl.Series, top: int, roles: list[Role], decimal: Decimal, options: Read, notes: list[str]
) -> Table:
    """`top` rows of the grid annotate its columns, and the rest hold the values."""
    labels, label_ids = grid.slice(0, top), ids[:top]
    grid, ids = grid.slice(top), ids[top:]
    positions = positions_of("sample", roles)
    values = read_numbers(grid, positions, ids, decimal)
    of_rows = [ids, *(grid.text(position) for position in positions_of("annotation", roles))]
    of_columns = [tidied(pl.Series("", [grid.header[at] or grid.names[at] for at in positions]))]
    for row, name in enumerate(label_ids):
        of_columns.append(tidied(pl.Series(labels.row_text(row, positions))).alias(name))
    if options.orientation == "genes_in_columns":
        lengths = _lengths_in_a_row(labels, label_ids, positions, decimal, options, notes)
        genes, samples, values = of_columns, of_rows, np.asfortranarray(values.T)
    else:
        lengths = read_numbers(grid, [roles.index("length")], ids, decimal)[:, 0] if "length" in roles else None
        genes, samples = of_rows, of_columns
    return Table(values, _described(genes, "gene"), _described(samples, "sample"), "counts", lengths)


def _lengths_in_a_row(
    labels: Grid, names: pl.Series, positions: list[int], decimal: Decimal, options: Read, notes: list[str]
) -> Vector | None:
    wanted = options.length_column
    row = next((row for row, name in enumerate(names) if name == wanted or (not wanted and name in LENGTH)), None)
    if row is None:
        if wanted:
            raise InputError(
                f"read.length_column names {quoted(wanted)}. With genes in columns, the lengths must be a row of that "
                "name directly under the header."
            )
        return None
    notes.append(f"Row {quoted(names[row])} is read as the gene lengths (read.length_column).")
    return read_numbers(labels.slice(row, row + 1), positions, names[row : row + 1], decimal)[0]


def _described(columns: list[pl.Series], id_title: str) -> pl.DataFrame:
    """The IDs and their annotation. An NA is a name among the IDs, and an absence in the annotation."""
    ids, *annotation = columns
    annotation = [column.replace(["NA", "#N/A"], None) for column in annotation]
    titles = [column.name for column in annotation]
    # An annotation column keeps its name, by which options refer to it, rather than the title made up for the IDs.
    names = (
        made_unique([ids.name, *titles]) if ids.name else [made_unique([*titles, id_title])[-1], *made_unique(titles)]
    )
    return pl.DataFrame(dict(zip(names, [ids, *annotation], strict=True)))
