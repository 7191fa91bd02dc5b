"""Chooses the column that names the rows."""

import re

import numpy as np
import polars as pl

from analytics.phrases import quoted
from analytics.read.cells import NUMBER
from analytics.read.contents import Content
from analytics.read.grid import Grid
from analytics.read.vocabulary import ALSO_A_SAMPLE, LENGTH, ROW_NUMBER, describes_genes, names_the_rows

# A column identifies the rows if nearly all of them differ in it. Gene symbols repeat now and then.
DISTINCT_SHARE = 0.8


def find_id_column(grid: Grid, contents: list[Content], free: list[int], notes: list[str]) -> int | None:
    """The ID column among the `free` ones, to which no option gives a role. None if the rows have no names."""
    if not free:
        notes.append("No column holds IDs, so the rows are numbered (read.id_column).")
        return None
    first, *others = free
    name = grid.names[first]
    if names_the_rows(name) and not counts_rows(grid.text(first)):
        return first
    if contents[first] == "numbers" and _holds_values(grid, contents, first, others):
        objection, fallback = "holds values", None
    elif name in LENGTH or (describes_genes(name) and not names_the_rows(name)):
        objection, fallback = "only describes the rows", None if contents[first] == "numbers" else first
    elif counts_rows(grid.text(first)) or (name in ROW_NUMBER and contents[first] == "numbers"):
        objection, fallback = "only numbers the rows", first
    elif 2 * grid.text(first).n_unique() <= grid.cells.height:
        objection, fallback = "only sorts the rows into classes", first
    else:
        objection, fallback = "", first
    later = _identifying_column(grid, contents, others) if objection else None
    if later is not None:
        notes.append(
            f"The IDs are taken from column {quoted(grid.names[later])}, because {quoted(name)} {objection} "
            "(read.id_column)."
        )
        return later
    if fallback is None:
        notes.append(
            f"Column {quoted(name)} {objection} and none holds IDs, so the rows are numbered (read.id_column)."
        )
    elif contents[first] == "numbers" and grid.header[first] and not names_the_rows(name):
        notes.append(f"The numbers in column {quoted(name)} are the IDs; if it is a sample, use read.sample_columns.")
    return fallback


def may_hold_ids(name: str, content: Content) -> bool:
    """Whether a column other than the first may be the IDs."""
    return content == "text" or (names_the_rows(name) and name not in ALSO_A_SAMPLE)


def is_row_number(grid: Grid, position: int) -> bool:
    name = grid.header[position]
    is_so_named = name in ROW_NUMBER or name == "#" or (not name and position == 0)
    return is_so_named and counts_rows(grid.text(position))


def counts_rows(cells: pl.Series) -> bool:
    if cells[0] not in ("0", "1"):
        return False
    numbers = cells.cast(pl.Int64, strict=False).drop_nulls().to_numpy()
    return len(numbers) >= DISTINCT_SHARE * len(cells) and bool((np.diff(numbers) == 1).all())


def _holds_values(grid: Grid, contents: list[Content], first: int, others: list[int]) -> bool:
    """Whether a first column of numbers is a sample like the one beside it."""
    name = grid.header[first]
    is_named_otherwise = names_the_rows(name) or describes_genes(name) or name in LENGTH or name in ROW_NUMBER
    if grid.has_row_names or is_named_otherwise or not others or contents[others[0]] != "numbers":
        return False
    cells = grid.text(first).drop_nulls()
    cells = cells.filter(cells.str.contains(NUMBER.pattern))
    has_fractions = cells.str.contains("[.,]|^-").any()
    repeats = cells.n_unique() < DISTINCT_SHARE * len(cells)
    stem, next_stem = (re.sub(r"\d+|(?<=[\W_])[A-Za-z]$", "", grid.header[at]) for at in (first, others[0]))
    ids_come_later = any(names_the_rows(grid.names[at]) and contents[at] == "text" for at in others)
    is_beside_a_sample = not describes_genes(grid.names[others[0]])
    return has_fractions or repeats or (ids_come_later and is_beside_a_sample) or (bool(name) and stem == next_stem)


def _identifying_column(grid: Grid, contents: list[Content], positions: list[int]) -> int | None:
    named = [at for at in positions if names_the_rows(grid.names[at]) and may_hold_ids(grid.names[at], contents[at])]
    unnamed = [at for at in positions if contents[at] == "text" and not describes_genes(grid.names[at])]
    for position in named + unnamed:
        if grid.text(position).drop_nulls().n_unique() >= DISTINCT_SHARE * grid.cells.height:
            return position
    return None
