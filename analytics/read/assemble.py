"""Puts the table together, with genes in rows, once every row and column has its role."""

import re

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
from analytics.recipe.read import Kind, Read
from analytics.table import Table, Vector, made_unique

ID_TITLES: dict[Kind | None, tuple[str, str]] = {
    "measurements": ("feature", "object"),
    "distances": ("object", "object"),
}


def assemble(
    grid: Grid, ids: pl.Series, top: int, roles: list[Role], decimal: Decimal, options: Read, notes: list[str]
) -> Table:
    """`top` rows of the grid annotate its columns, and the rest hold the values."""
    labels, label_ids = grid.slice(0, top), ids[:top]
    grid, ids = grid.slice(top), ids[top:]
    positions = positions_of("sample", roles)
    values = read_numbers(grid, positions, ids, decimal)
    id_title = next((grid.names[at] for at in positions_of("id", roles) if grid.header[at]), "")
    of_rows = [(id_title, ids), *((grid.names[at], grid.text(at)) for at in positions_of("annotation", roles))]
    of_columns = [
        ("", tidied(pl.Series([grid.header[at] or grid.names[at] for at in positions]))),
        *((name, tidied(pl.Series(labels.row_text(row, positions)))) for row, name in enumerate(label_ids)),
        *(
            (title, tidied(pl.Series(cells, dtype=pl.String).gather(positions)))
            for title, cells in grid.column_annotation.items()
        ),
    ]
    if options.orientation == "genes_in_columns":
        lengths = _lengths_in_a_row(labels, label_ids, positions, decimal, options, notes)
        genes, samples, values = of_columns, of_rows, np.asfortranarray(values.T)
    else:
        lengths = read_numbers(grid, [roles.index("length")], ids, decimal)[:, 0] if "length" in roles else None
        genes, samples = of_rows, of_columns
    gene, sample = ID_TITLES.get(grid.kind, ("gene", "sample"))
    return Table(values, _described(genes, gene), _described(samples, sample), "counts", lengths)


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


def _described(columns: list[tuple[str, pl.Series]], default_title: str) -> pl.DataFrame:
    """The IDs and their annotation, from titled columns."""
    # polars would take * or a title between ^ and $ for a pattern.
    id_title, *titles = (re.sub(r"(?s)^\^(.*)\$$|^(\*)$", r"(\1\2)", title) for title, _ in columns)
    # Options refer to annotation by its title, so a title that is made up for the IDs gives way.
    id_title = id_title or made_unique([*titles, default_title])[-1]
    ids, *annotation = (cells for _, cells in columns)
    # NA is a name among the IDs, and an absence in the annotation.
    annotation = [cells.replace(["NA", "#N/A"], None) for cells in annotation]
    return pl.DataFrame(dict(zip(made_unique([id_title, *titles]), [ids, *annotation], strict=True)))
