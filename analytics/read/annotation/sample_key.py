"""Chooses the column of a sheet that names the samples."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from analytics.errors import InputError
from analytics.read.annotation.sample_names import Likeness, Pairs, paired
from analytics.read.annotation.sheet import is_title_of_names, numbers_the_rows
from analytics.read.contents import TOP_ROWS


@dataclass(frozen=True)
class Key:
    position: int
    pairs: Pairs
    # Each sample's rows in the sheet: several where it has one for each lane.
    rows: dict[str, list[int]]
    # Compared in order.
    merit: tuple[int, ...]

    @property
    def first_row(self) -> int:
        return min(rows[0] for rows in self.rows.values())


def find_key(columns: list[pl.Series], samples: list[str]) -> Key | None:
    # Loose matching is slow for thousands of cells, and needless beside a column that has all their names.
    is_distinctive = not all(map(str.isdecimal, samples))
    complete = [at for at, column in enumerate(columns) if is_distinctive and set(column).issuperset(samples)]
    keys = [key for at in complete or range(len(columns)) if (key := _key(at, columns[at], samples))]
    best = max(keys, key=lambda key: key.merit, default=None)
    for rival in keys:
        if best and rival.merit == best.merit and _contradict(best, rival):
            raise InputError(
                f"Columns {best.position + 1} and {rival.position + 1} both hold the samples' names, in different "
                'rows. Give the title "sample" to the one that says which sample a row is about, and only to that one.'
            )
    return best


def lies_on_its_side(columns: list[pl.Series], key: Key, samples: list[str]) -> bool:
    """Whether the one name that was found in a column is one of several along a row."""
    if len(key.rows) > 1 or len(columns[0]) > TOP_ROWS:
        return False
    along = dict.fromkeys(filter(None, (column[key.first_row] for column in columns)))
    return len(paired(samples, list(along))) > 1


def _key(position: int, column: pl.Series, samples: list[str]) -> Key | None:
    rows_of: dict[str, list[int]] = defaultdict(list)
    cells, known = column.to_list(), set(samples)
    # The title "sample" must not pass for the start of "sample_a".
    title = next((cell for cell in cells[:TOP_ROWS] if cell not in known and is_title_of_names(cell)), None)
    for row, cell in enumerate(cells):
        if cell and cell != title:
            rows_of[cell].append(row)
    pairs = paired(samples, list(rows_of))
    if not pairs:
        return None
    rows = {sample: rows_of[name] for sample, (name, _) in pairs.items()}
    likenesses = [likeness for _, likeness in pairs.values()]
    # Row numbers would match samples called 1 or 1_liver by chance.
    is_named = title is not None or not (numbers_the_rows(column) or numbers_the_rows(column[1:]))
    is_whole = min(likenesses) > Likeness.PREFIX
    repeats = sum(map(len, rows.values())) - len(rows)
    return Key(position, pairs, rows, (is_named, len(pairs), is_whole, title is not None, sum(likenesses), -repeats))


def _contradict(one: Key, other: Key) -> bool:
    return any(set(rows).isdisjoint(other.rows.get(sample, rows)) for sample, rows in one.rows.items())
