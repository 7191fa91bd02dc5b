"""A square matrix of distances between objects, or one triangle of it."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.contents import column_contents
from analytics.read.grid import Grid
from analytics.read.interpret import interpret
from analytics.read.reading import Column, Role
from analytics.recipe.read import Read
from analytics.table import Mask, Matrix, Table

# Relative to the largest distance: what rounding leaves of a zero, or of the difference between two equal numbers.
TOLERANCE = 1e-6
SHAPE = "A matrix of distances has the objects' names in its header and, each once, in its first column."


def guessed_distances(grid: Grid, options: Read, notes: list[str]) -> tuple[Table, list[Column]] | None:
    rows = grid.text(0).drop_nulls()
    if options.kind or not 2 <= len(rows) < len(grid.header) or not set(rows) <= set(grid.names):
        return None
    remarks: list[str] = []
    try:
        found = read_distances(grid, options, remarks)
    except InputError:
        return None
    notes.extend(remarks)
    notes.append(
        "The values are taken to be distances, because the rows and columns have the same names and the matrix is "
        "symmetric with a zero diagonal (read.kind)."
    )
    return found


def read_distances(grid: Grid, options: Read, notes: list[str]) -> tuple[Table, list[Column]]:
    """Genes and samples are both the objects. One that is left out as a row or as a column is left out as both."""
    grid = replace(grid, kind="distances", roles=_roles(grid), may_have_annotation_rows=False)
    table, columns = interpret(grid, options.model_copy(update={"orientation": "genes_in_rows"}), notes)
    rows, across = table.gene_ids.to_list(), table.sample_ids.to_list()
    if len(rows) == len(across) and all(column.role != "id" for column in columns):
        rows = across
    left_out = {*options.ignore_columns, *options.ignore_rows}
    names = [name for name in dict.fromkeys(across + rows) if name not in left_out]
    _require_one_set_of_names(rows, across, left_out)

    places = {name: place for place, name in enumerate(names)}
    # Whatever is left out lands in a spare last row and column.
    square = np.full((len(names) + 1, len(names) + 1), np.nan, order="F")
    square[np.ix_(*([places.get(name, -1) for name in side] for side in (rows, across)))] = table.values
    values = _completed(square[:-1, :-1], names, notes)
    title = table.gene_ids.name
    labels = table.genes.with_columns(pl.Series(title, rows))
    objects = pl.DataFrame({title: names}).join(labels, on=title, how="left", maintain_order="left")
    return Table(values, objects, objects, "distances"), columns


def _roles(grid: Grid) -> list[Role]:
    contents = column_contents(grid) if grid.cells.height else ["text"] * len(grid.header)
    roles: list[Role] = [
        "annotation" if content == "text" else "sample" if name or content == "numbers" else "ignored"
        for name, content in zip(grid.header, contents, strict=True)
    ]
    if contents[0] == "text" or not grid.header[0] or len(roles) > grid.cells.height:
        roles[0] = "id"
    return roles


def _require_one_set_of_names(rows: list[str], across: list[str], left_out: set[str]) -> None:
    """A triangle without its diagonal may lack one object's row and another's column."""
    if len(set(rows)) < len(rows) or len(set(across)) < len(across):
        raise InputError(f"Two objects have the same name. {SHAPE}")
    only_rows, only_columns = set(rows) - set(across) - left_out, set(across) - set(rows) - left_out
    if len(only_rows) != len(only_columns) or len(only_rows) > 1:
        raise InputError(
            f"The matrix is not square: {listed(sorted(only_rows | only_columns))} must have both a row and a column. "
            f"{SHAPE} If it holds something else, change read.kind."
        )
    if len({*rows, *across} - left_out) < 2:
        raise InputError(f"There are fewer than two objects. {SHAPE}")


def _completed(square: Matrix, names: list[str], notes: list[str]) -> Matrix:
    def refuse_any(faults: Mask, fault: str) -> None:
        if faults.any():
            row, column = np.unravel_index(faults.argmax(), faults.shape)
            raise InputError(
                f"The distance from {quoted(names[row])} to {quoted(names[column])} {fault}. Correct it, or change "
                "read.kind if these are not distances."
            )

    slack = TOLERANCE * np.nanmax(square, initial=0)
    refuse_any(square < -slack, "is negative")
    refuse_any(np.diag(square.diagonal() > slack), "is not zero, as in a matrix of similarities")
    np.fill_diagonal(square, 0)
    positive = square > 0
    if np.tril(positive).any() != np.triu(positive).any():
        notes.append("Only one triangle of the distances is filled in, and the other is taken to mirror it.")
    else:
        refuse_any(np.abs(square - square.T) > slack, "differs from the distance back")
    square = np.fmax(square, square.T)
    refuse_any(np.isnan(square), "is missing")
    return np.maximum(square, 0, order="F")
