"""Settles the separator and the header on the first rows of a file."""

from dataclasses import dataclass
from itertools import islice

from analytics.errors import InputError
from analytics.read.cells import NUMBER
from analytics.read.delimited.header import Header, find_header
from analytics.read.delimited.records import SPACES, Record, records, split
from analytics.read.delimited.text import Text
from analytics.read.signatures import NEEDED

# In order of preference, where they do equally well.
SEPARATORS = "\t;,|" + SPACES
HEAD_ROWS = 60
# A wide table shows its layout in fewer rows.
HEAD_CELLS = 4_000
FEWEST_HEAD_ROWS = 20
MOST_COMMENTS = 5_000
SAMPLED_CHARACTERS = 400


@dataclass(frozen=True)
class Layout:
    separator: str
    header: Header
    # The trimmed rows before the header, and the first ones after it.
    preamble: list[Record]
    first_rows: list[Record]
    # Rows may stop short, as they do in half a matrix of distances.
    is_triangle: bool = False

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def first_line(self) -> int:
        return self.first_rows[0].line


def find_layout(text: Text, id_column: str | None) -> Layout:
    separator, head = _separator_and_head(text)
    header = find_header(head, id_column)
    return Layout(separator, header, head[: header.next_record - header.is_in_file], _rows(head[header.next_record :]))


def layout_under(text: Text, separator: str, names: list[str], line: int) -> Layout:
    """For a format that fixes its header. The rows follow this line."""
    return Layout(separator, Header(names, 0), [], _rows(_head(text, separator, from_line=line + 1)))


def layout_of_distances(text: Text) -> Layout:
    """The rows of a triangle have no common width by which to find the header, so it is the first row of names."""
    separator, head = _separator_and_head(text)
    place = next((at for at, row in enumerate(head) if not row.is_comment and any(row.cells[1:])), 0)
    names, rows = head[place].cells, _rows(head[place + 1 :])
    is_short = any(any(row.cells[len(names) :]) for row in rows) or names[0] == rows[0].cells[0] != "0"
    header = Header([""] * is_short + names, place + 1, is_short=is_short)
    return Layout(separator, header, head[:place], rows, is_triangle=True)


def _rows(first_rows: list[Record]) -> list[Record]:
    if not first_rows:
        raise InputError(f"The file has a header but no rows under it. {NEEDED}")
    return first_rows


def _separator_and_head(text: Text) -> tuple[str, list[Record]]:
    lines = (line for _, line in text.numbered_lines() if line.strip(f'{SEPARATORS}"\n') and line[0] != "#")
    sample = [line[:SAMPLED_CHARACTERS] for line in islice(lines, HEAD_ROWS)]
    separator = max(SEPARATORS, key=lambda mark: _merit(sample, mark))
    head = _head(text, separator)
    if not (sample and head):
        raise InputError(f"The file is empty, or holds only comments. {NEEDED}")
    if all(len(record.cells) == 1 for record in head):
        raise InputError(f"The file has only one column, like a list of names or plain text. {NEEDED}")
    return separator, head


def _merit(lines: list[str], separator: str) -> tuple[int, ...]:
    """How well a separator explains the lines. The parts are compared in order."""
    rows = [split(line, separator) if separator in line.strip(" ") else [] for line in lines]
    # The right separator frees whole numbers, where a wrong one frees at most their fragments.
    digits = [sum(len(cell) for cell in map(str.strip, cells) if NUMBER.match(cell)) for cells in rows]
    first = next((row for row, count in enumerate(digits) if count), None)
    if first is None:
        return 0, 0, 0, separator != SPACES and any(rows)
    # One that belongs inside cells, as in 100;200 or 1,5, is missing from the header above them.
    is_in_header = separator == "\t" or (first > 0 and len(rows[first - 1]) > 1)
    # Titles and names have spaces too, so spaces in the header say less.
    return 1, is_in_header, is_in_header and separator != SPACES, sum(digits)


def _head(text: Text, separator: str, *, from_line: int = 1) -> list[Record]:
    head = []
    rows = cells = 0
    for record in islice(records(text, separator, from_line=from_line), MOST_COMMENTS):
        head.append(Record(record.line, [cell.strip() for cell in record.cells]))
        if not record.is_comment:
            rows, cells = rows + 1, cells + len(record.cells) * any(record.cells[2:])
        if rows == HEAD_ROWS or (rows >= FEWEST_HEAD_ROWS and cells > HEAD_CELLS):
            break
    return head
