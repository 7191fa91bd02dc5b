"""From a Grid to a Table, by the rules that hold for every format."""

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.assemble import assemble
from analytics.read.contents import Content, column_contents
from analytics.read.decimal import find_decimal
from analytics.read.derived import derived_columns
from analytics.read.grid import GUARDED_FORMULA, Grid, cell_text
from analytics.read.reading import Column, Role
from analytics.read.roles import assign_roles, chosen_roles, positions_of, unknown_name
from analytics.read.rows import count_annotation_rows, without_blank_rows
from analytics.read.signatures import NEEDED
from analytics.recipe.read import Read
from analytics.table import Table, made_unique

PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 200


def interpret(grid: Grid, options: Read, notes: list[str]) -> tuple[Table, list[Column]]:
    """The table with genes in rows, and the file's columns. Names may still repeat, and the kind is not yet known."""
    grid = without_blank_rows(grid, notes)
    if grid.cells.is_empty():
        raise InputError(f"The table has a header but no rows under it. {NEEDED}")
    chosen = chosen_roles(grid, options)
    contents = column_contents(grid)
    roles = assign_roles(grid, contents, chosen, options, notes)
    _require_samples(grid, roles)
    first_cells = [column.head(PREVIEW_ROWS) for column in grid.columns[:PREVIEW_COLUMNS]]

    grid, ids = _without_ignored_rows(grid, _ids(grid, roles, notes), options, notes)
    samples = positions_of("sample", roles)
    top = 0
    if grid.may_have_annotation_rows:
        top = count_annotation_rows(grid, ids, samples, positions_of("annotation", roles), options)
    body = grid.slice(top)
    if top:
        notes.append(
            f"Read {counted(top, 'row')} under the header as annotation, not as values: {listed(ids[:top].to_list())}; "
            "move one further down to analyse it, or leave it out with read.ignore_rows."
        )

    decimal = options.decimal or find_decimal(body, samples + positions_of("length", roles), notes)
    if options.orientation != "genes_in_columns" and not grid.roles:
        for position in derived_columns(body, [at for at in samples if at not in chosen], decimal, notes):
            roles[position] = "annotation"
        _require_samples(grid, roles)
    notes.extend(_column_notes(grid, roles, contents, chosen))
    if _has_guarded_names(grid, roles):
        notes.append("The apostrophe that keeps a spreadsheet from running a name as a formula is removed.")
    table = assemble(grid, ids, top, roles, decimal, options, notes)
    previews = [list(map(cell_text, cells)) for cells in first_cells] + [[] for _ in roles[PREVIEW_COLUMNS:]]
    return table, [Column(*fields) for fields in zip(grid.names, roles, previews, strict=True)]


def _require_samples(grid: Grid, roles: list[Role]) -> None:
    if "sample" in roles:
        return
    last = positions_of("annotation", roles)[-1:]
    examples = [f": column {quoted(grid.names[at])} has {quoted(grid.row_text(0, [at])[0])}" for at in last]
    other_kind = ' If the table holds measurements, not expression, set read.kind to "measurements".'
    raise InputError(
        f"The table has no column of values to analyse{''.join(examples)}. {NEEDED} "
        f"If a column of numbers was set aside, name it in read.sample_columns.{other_kind * (not grid.kind)}"
    )


def _ids(grid: Grid, roles: list[Role], notes: list[str]) -> pl.Series:
    if "id" not in roles:
        return pl.int_range(1, grid.cells.height + 1, eager=True).cast(pl.String)
    ids = grid.text(roles.index("id"))
    if ids.has_nulls():
        stand_ins = "row_" + pl.Series(grid.row_numbers).cast(pl.String)
        unnamed = stand_ins.filter(ids.is_null()).to_list()
        notes.append(f"Rows without an ID are named by their number: {listed(unnamed)} (read.ignore_rows).")
        ids = ids.fill_null(stand_ins)
    return ids


def _without_ignored_rows(grid: Grid, ids: pl.Series, options: Read, notes: list[str]) -> tuple[Grid, pl.Series]:
    if not options.ignore_rows:
        return grid, ids
    # A repeated ID stands for all its rows, and with its suffix for one of them.
    suffixed = made_unique(ids)
    known = set(suffixed)
    for name in options.ignore_rows:
        if name not in known:
            raise unknown_name("ignore_rows", name, "row", suffixed)
    ignored = ids.is_in(options.ignore_rows) | pl.Series(suffixed).is_in(options.ignore_rows)
    if ignored.all():
        raise InputError("read.ignore_rows leaves no row to analyse. Remove some names from it.")
    notes.append(f"Left out {counted(int(ignored.sum()), 'row')}: {listed(options.ignore_rows)} (read.ignore_rows).")
    return grid.keeping_rows(~ignored.to_numpy()), ids.filter(~ignored)


def _has_guarded_names(grid: Grid, roles: list[Role]) -> bool:
    names = [pl.Series(grid.header), *grid.at(positions_of("id", roles))]
    return any(cells.dtype == pl.String and cells.str.contains(GUARDED_FORMULA).any() for cells in names)


def _column_notes(grid: Grid, roles: list[Role], contents: list[Content], chosen: dict[int, Role]) -> list[str]:
    is_guessed = not grid.roles or grid.kind == "measurements"
    guessed = [position for position in positions_of("annotation", roles) if is_guessed and position not in chosen]
    groups = [
        ("Kept as annotation, being text: {} (read.sample_columns).", [at for at in guessed if contents[at] == "text"]),
        (
            "Kept as annotation, being numbers that describe the rows: {} (read.sample_columns).",
            [at for at in guessed if contents[at] != "text"],
        ),
        ("Left out as asked: {} (read.ignore_columns).", [at for at, role in chosen.items() if role == "ignored"]),
        (
            "Read as values, though they have no name in the header: {} (read.ignore_columns).",
            [at for at in positions_of("sample", roles) if not grid.header[at]] if any(grid.header) else [],
        ),
    ]
    return [sentence.format(listed([grid.names[at] for at in group], most=10)) for sentence, group in groups if group]
