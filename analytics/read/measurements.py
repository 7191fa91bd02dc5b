"""Tables that are not expression: an object in each row, and columns whose names mean nothing to us."""

from dataclasses import replace

import numpy as np
import polars as pl

from analytics.phrases import quoted
from analytics.read.contents import Content, column_contents
from analytics.read.grid import Grid
from analytics.read.id_column import DISTINCT_SHARE, counts_rows, is_row_number
from analytics.read.reading import Role
from analytics.read.roles import chosen_roles
from analytics.read.rows import without_blank_rows
from analytics.read.vocabulary import CHROMOSOME, GENE_TRAIT, IDENTIFIER, SAMPLE_TRAIT, names_the_rows
from analytics.recipe.read import Read

MOST_COLUMNS_GUESSED, ROWS_JUDGED = 100, 1000
FEWEST_IN_A_CLASS, MOST_CLASSES = 3, 30


def guessed_measurements(grid: Grid, options: Read, notes: list[str]) -> bool:
    """As in Fisher's irises: no row has a name, a column of text sorts them into classes, and none is about genes."""
    chosen = (options.kind, options.orientation, options.id_column, options.length_column, options.sum_by)
    if any(chosen) or grid.roles or grid.kind or grid.cells.is_empty() or len(grid.names) > MOST_COLUMNS_GUESSED:
        return False
    first = int(counts_rows(grid.text(0)))
    if (grid.has_row_names and not first) or any(map(_is_about_genes, grid.names[first:])):
        return False
    contents = column_contents(grid)
    texts = [at for at, content in enumerate(contents) if content == "text"]
    numbers = [at for at, content in enumerate(contents) if content == "numbers" and at >= first]
    if not texts or len(numbers) < 2 or _could_be_samples(grid, numbers):
        return False
    if any(grid.text(at).n_unique() > min(MOST_CLASSES, grid.cells.height / FEWEST_IN_A_CLASS) for at in texts):
        return False
    # Whole numbers that all differ may be Entrez IDs.
    cells = grid.text(first).drop_nulls()
    if cells.str.contains(r"^\d+$").all() and cells.n_unique() >= DISTINCT_SHARE * len(cells):
        return False
    notes.append(
        "The values are taken to be measurements, not expression, because the rows have no names, the columns differ "
        f"in scale, and {quoted(grid.names[texts[0]])} sorts the rows into classes (read.kind)."
    )
    return True


def _is_about_genes(name: str) -> bool:
    return name in IDENTIFIER or name in CHROMOSOME or (name in GENE_TRAIT and name not in SAMPLE_TRAIT)


def _could_be_samples(grid: Grid, positions: list[int]) -> bool:
    """Samples tend to be numbered, and they share a scale: the middle halves of their values overlap."""
    if 2 * sum(any(map(str.isdigit, grid.names[at])) for at in positions) > len(positions):
        return True
    quartiles = []
    for column in grid.at(positions):
        cells = column.gather_every(len(column) // ROWS_JUDGED + 1).cast(pl.String).str.strip_chars()
        values = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
        if len(values := values.filter(values.is_finite())):
            quartiles.append(np.quantile(values.to_numpy(), [0.25, 0.75]))
    return max((low for low, _ in quartiles), default=0) <= min((high for _, high in quartiles), default=0)


def as_measurements(grid: Grid, options: Read, notes: list[str]) -> Grid:
    """Numbers are features, and text is labels."""
    grid = without_blank_rows(grid, notes)
    if grid.roles or grid.cells.is_empty():
        return grid
    contents = column_contents(grid)
    roles: list[Role] = ["annotation" if content == "text" else "sample" for content in contents]
    chosen = chosen_roles(grid, options)
    found = next(
        (at for at, content in enumerate(contents) if at not in chosen and _identifies(grid, at, content)), None
    )
    if found is not None:
        roles[found] = "id"
    elif not options.id_column:
        notes.append("No column tells all the rows apart, so they are numbered (read.id_column).")
    return replace(grid, kind="measurements", roles=roles, may_have_annotation_rows=False)


def _identifies(grid: Grid, position: int, content: Content) -> bool:
    is_declared = position == 0 and (grid.has_row_names or names_the_rows(grid.names[0]) or is_row_number(grid, 0))
    if content != "text":
        return is_declared and not grid.text(0).str.contains("[.,]").any()
    cells = grid.text(position)
    return is_declared or (not cells.has_nulls() and cells.n_unique() == len(cells))
