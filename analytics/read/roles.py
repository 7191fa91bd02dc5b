"""Gives each column its role, from the options, its name and its contents."""

from difflib import get_close_matches

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read.contents import Content, holds_spoilt_numbers
from analytics.read.grid import Grid
from analytics.read.id_column import find_id_column, is_row_number, may_hold_ids
from analytics.read.reading import Role
from analytics.read.vocabulary import LENGTH, SAMPLE_TRAIT, describes_genes, names_the_rows
from analytics.recipe.read import Read


def may_be_text(name: str, options: Read) -> bool:
    """Whether a column of numbers with this name may turn out to be IDs or annotation."""
    return name == options.id_column or name in options.annotation_columns or _is_named_as_annotation(name, options)


def chosen_roles(grid: Grid, options: Read) -> dict[int, Role]:
    """The roles that the options give, by position."""
    # With genes in columns, the lengths are a row.
    length_column = options.length_column if options.orientation != "genes_in_columns" else None
    choices: list[tuple[str, Role, list[str]]] = [
        ("id_column", "id", [options.id_column] if options.id_column else []),
        ("length_column", "length", [length_column] if length_column else []),
        ("sample_columns", "sample", options.sample_columns),
        ("annotation_columns", "annotation", options.annotation_columns),
        ("ignore_columns", "ignored", options.ignore_columns),
    ]
    positions = {name: position for position, name in enumerate(grid.names)}
    roles: dict[int, Role] = {}
    chosen_by: dict[str, str] = {}
    for option, role, names in choices:
        for name in names:
            if name not in positions:
                raise unknown_name(option, name, "column", grid.names)
            if chosen_by.setdefault(name, option) != option:
                raise InputError(
                    f"Column {quoted(name)} is in both read.{chosen_by[name]} and read.{option}. Remove it from one."
                )
            roles[positions[name]] = role
    return roles


def unknown_name(option: str, name: str, what: str, known: list[str]) -> InputError:
    close = get_close_matches(name, known[:2000], n=1)
    hint = f"Did you mean {quoted(close[0])}?" if close else f"Its {what}s are {listed(known)}."
    return InputError(f"read.{option} names {quoted(name)}, but the table has no such {what}. {hint}")


def assign_roles(
    grid: Grid, contents: list[Content], chosen: dict[int, Role], options: Read, notes: list[str]
) -> list[Role]:
    roles = dict(chosen)
    # A first column of genes that are all called NA is still the IDs.
    empty = [at for at, content in enumerate(contents) if content == "empty" and at not in roles]
    if grid.kind == "distances":  # A triangle's last column may well be blank.
        empty = []
    if empty[:1] == [0] and not grid.text(0).has_nulls():
        del empty[0]
    roles.update(dict.fromkeys(empty, "ignored"))
    if lost := [grid.names[at] for at in empty if _may_be_a_lost_sample(grid, at)]:
        notes.append(f"Left out {counted(len(lost), 'column')} with no values: {listed(lost)} (read.sample_columns).")
    if grid.roles:
        # An option's choice of IDs or lengths makes the format's own a mere annotation.
        taken = {"id", "length"} & set(chosen.values())
        return [roles.get(at, "annotation" if role in taken else role) for at, role in enumerate(grid.roles)]

    free = [position for position in range(len(contents)) if position not in roles]
    if "id" not in roles.values() and (found := _id_column(grid, contents, free, chosen, notes)) is not None:
        roles[found] = "id"
    wants_length = "length" not in roles.values() and options.orientation != "genes_in_columns"
    for position in free:
        name = grid.names[position]
        if position in roles:
            continue
        is_text = contents[position] == "text" and not (
            roles.get(position - 1) == "sample" and holds_spoilt_numbers(grid.text(position))
        )
        if is_text or (position == 0 and grid.has_row_names):
            roles[position] = "annotation"
        elif wants_length and name in LENGTH:
            roles[position], wants_length = "length", False
            notes.append(f"Column {quoted(name)} is read as the gene lengths, not as a sample (read.length_column).")
        elif _is_named_as_annotation(name, options) or is_row_number(grid, position):
            roles[position] = "annotation"
        else:
            roles[position] = "sample"
    return [roles[position] for position in range(len(contents))]


def _may_be_a_lost_sample(grid: Grid, position: int) -> bool:
    """As opposed to a spacer or a margin, which has neither a name nor marks for missing values."""
    is_marked = grid.columns[position].dtype != pl.String or grid.text(position).is_not_null().any()
    is_inside_unnamed_table = not any(grid.header) and 0 < position < len(grid.header) - 1
    return bool(grid.header[position]) or is_marked or is_inside_unnamed_table


def _id_column(
    grid: Grid, contents: list[Content], free: list[int], chosen: dict[int, Role], notes: list[str]
) -> int | None:
    # Once an option has made the first column a sample, the next sample must not take its place as the IDs.
    if free and contents[free[0]] == "numbers" and any(position < free[0] for position in chosen):
        free = [at for at in free if may_hold_ids(grid.names[at], contents[at])]
    return find_id_column(grid, contents, free, notes)


def _is_named_as_annotation(name: str, options: Read) -> bool:
    if options.orientation == "genes_in_columns":
        return name in SAMPLE_TRAIT or names_the_rows(name)
    return describes_genes(name) or name in LENGTH


def positions_of(role: Role, roles: list[Role]) -> list[int]:
    return [position for position, given in enumerate(roles) if given == role]
