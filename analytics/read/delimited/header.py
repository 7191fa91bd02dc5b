"""Finds the header among titles, comments and the first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from analytics.read.cells import FAILED_VALUE, Sort, sort_of
from analytics.read.delimited.records import Record
from analytics.read.vocabulary import SAMPLE_TRAIT, Names, names_the_rows

# Enough columns to tell a header from a row of values, however wide the table is.
SAMPLED_COLUMNS = 40
TITLE_OF_IDS = re.compile(r"(?i)\D*\b(?:genes?|ids?|probes?|names?|symbols?)\b\D*")
# Over a column of numbers, these show that the header lacks a sample's name rather than that of the row names.
TITLE_OF_TEXT = Names("genes?|id|(?:gene)?(?:name|symbol)")


@dataclass(frozen=True)
class Header:
    names: list[str]
    # The place, among the records, of the first row of the table.
    next_record: int
    is_in_file: bool = True
    # R leaves out the name of the row names.
    is_short: bool = False


@dataclass(frozen=True)
class _Body:
    """The shape of the rows of values."""

    rows: list[list[str]]
    width: int
    # The first column that holds anything, and the one after the last.
    start: int
    stop: int
    value_columns: list[int]

    @property
    def has_text_ids(self) -> bool:
        return sort_of(self.rows[-1][self.start]) == Sort.WORD

    def is_fitted_by(self, cells: list[str]) -> bool:
        return len(cells) >= self.stop - 1 and _filled_width(cells) <= self.width

    def over_values(self, cells: list[str]) -> list[str]:
        shift = len(cells) == self.stop - 1
        return [cells[column - shift] for column in self.value_columns if column - shift < len(cells)]

    def is_mostly_named_by(self, cells: list[str]) -> bool:
        is_title = self.stop - self.start == 2 and _filled_width(cells) < self.stop and " " in "".join(cells)
        return not is_title and 2 * sum(map(bool, self.over_values(cells))) > len(self.value_columns)

    def corner(self, cells: list[str]) -> str:
        return cells[self.start] if self.start < len(cells) else ""


def find_header(head: list[Record], id_column: str | None) -> Header:
    body = _body([record.cells for record in head if not record.is_comment] or [head[-1].cells])
    candidates, first_numbers = _rows_of_names(head, body)
    if not any(body.is_fitted_by(head[place].cells) for place in candidates) and first_numbers < len(head):
        if _reads_as_header(head[first_numbers].cells, body, id_column):
            candidates.append(first_numbers)
        elif not candidates and first_numbers and (names := _commented_header(head[first_numbers - 1], body)):
            return _aligned(names, first_numbers, body)
    if not candidates:
        return Header([""] * body.width, first_numbers % len(head), is_in_file=False)
    chosen = max(candidates, key=lambda place: _likeness_to_a_header(head, place, body))
    return _aligned(head[chosen].cells, chosen + 1, body)


def _body(rows: list[list[str]]) -> _Body:
    with_numbers = [row for row in rows if Sort.NUMBER in map(sort_of, row[:0:-1])] or rows
    width = Counter(map(len, with_numbers)).most_common(1)[0][0]
    regular = [row for row in with_numbers if len(row) == width]
    start = min(next(column for column, cell in enumerate(row) if cell) for row in regular)
    stop = max(map(_filled_width, regular))
    others = range(start + 1, stop)
    sampled = others[:: 1 + len(others) // SAMPLED_COLUMNS]
    lower = regular[len(regular) // 2 :]
    tallies = {column: Counter(sort_of(row[column]) for row in lower) for column in sampled}
    value_columns = [column for column, tally in tallies.items() if tally[Sort.NUMBER] > tally[Sort.WORD]]
    return _Body(regular, width, start, stop, value_columns or list(sampled))


def _rows_of_names(head: list[Record], body: _Body) -> tuple[list[int], int]:
    """The places of the rows that could name the columns, and of the first row with numbers, which follows them."""

    def has_numbers(record: Record) -> bool:
        return Sort.NUMBER in map(sort_of, body.over_values(record.cells))

    def has_names(record: Record) -> bool:
        is_wide = body.is_mostly_named_by(record.cells) or names_the_rows(body.corner(record.cells))
        return is_wide and not record.is_comment and not has_numbers(record)

    candidates: list[int] = []
    for place, record in enumerate(head):
        if has_names(record):
            candidates.append(place)
        elif has_numbers(record) and not record.is_comment:
            # A title may hold a number, such as a year, but it does not fill the row.
            is_full = body.is_mostly_named_by(record.cells) and body.is_fitted_by(record.cells)
            if candidates or is_full or not any(map(has_names, head[place:])):
                return candidates, place
    return candidates, len(head)


def _reads_as_header(cells: list[str], body: _Body, id_column: str | None) -> bool:
    """Samples may be named by numbers, such as the hours of a time course."""
    corner, names = body.corner(cells), body.over_values(cells)
    if len(cells) == body.stop - 1 or not corner or id_column in cells:
        return True
    if corner in SAMPLE_TRAIT or TITLE_OF_IDS.fullmatch(corner) or any(map(names_the_rows, cells[: body.start + 3])):
        return True
    if any(sort_of(name) == Sort.WORD and not FAILED_VALUE.match(name) for name in names):
        return True
    return _counts_upwards(names) and not any(_counts_upwards(body.over_values(row)) for row in body.rows[1:])


def _counts_upwards(cells: list[str]) -> bool:
    if len(cells) < 5 or not all(cell.isdecimal() and len(cell) < 10 for cell in cells):
        return False
    return all(int(left) < int(right) for left, right in pairwise(cells))


def _commented_header(record: Record, body: _Body) -> list[str]:
    """The names in a header that is written as a comment, or none if this is a mere comment."""
    first, *others = record.cells
    names = others if first == "#" and len(others) == body.width else [first.lstrip("# "), *others]
    fits = body.is_fitted_by(names) and body.is_mostly_named_by(names)
    return names if record.is_comment and fits and _reads_as_header(names, body, None) else []


def _likeness_to_a_header(head: list[Record], place: int, body: _Body) -> tuple[bool, ...]:
    """Compared in order. Between equals the upper row is the header, and the lower ones annotate the samples."""
    cells = head[place].cells
    names = body.over_values(cells)
    stands_apart = any(below.line > head[place].line + 1 for below in head[place + 1 : place + 2])
    is_complete = body.is_fitted_by(cells) and all(names)
    return is_complete, names_the_rows(body.corner(cells)), not stands_apart


def _aligned(names: list[str], next_record: int, body: _Body) -> Header:
    filled, given = _filled_width(names), len(names)
    # A spreadsheet pads R's short header at the wrong end, so the padding alone does not rule it out.
    corner = body.corner(names)
    was_padded = len(names) >= body.width and bool(corner) and not names_the_rows(corner)
    is_short = filled == body.stop - 1 and (len(names) < body.width or was_padded)
    if corner in TITLE_OF_TEXT and body.value_columns[:1] == [body.start + 1] and body.has_text_ids:
        is_short = False
    names = names[:filled]
    if is_short:
        names.insert(body.start, "")
    # A header that stops short of the values is left so, and the rows are then refused as too long.
    width = body.width if given + is_short >= body.stop else given
    return Header(names + [""] * (width - len(names)), next_record, is_short=is_short)


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)
