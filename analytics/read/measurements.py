"""Tables that are not expression: an object in each row, and columns whose names mean nothing to us."""

from dataclasses import replace

from analytics.read.contents import Content, column_contents
from analytics.read.grid import Grid
from analytics.read.id_column import is_row_number
from analytics.read.reading import Role
from analytics.read.roles import chosen_roles
from analytics.read.rows import without_blank_rows
from analytics.read.vocabulary import names_the_rows
from analytics.recipe.read import Read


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
