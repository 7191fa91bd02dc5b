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

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def first_line(self) -> int:
        return self.first_rows[0].line


def find_layout(text: Text, id_column: str | None) -> Layout:
    lines = (line for _, line in text.numbered_lines() if line.strip(f'{SEPARATORS}"\n') and line[0] != "#")
    sample = [line[:SAMPLED_CHARACTERS] for line in islice(lines, HEAD_ROWS)]
    separator = max(SEPARATORS, key=lambda mark: _merit(sample, mark))
    head = _head(text, separator)
    if not (sample and head):
        raise InputError(f"The file is empty, or holds only comments. {NEEDED}")
    if all(len(record.cells) == 1 for record in head):
        raise InputError(f"The file has only one column, like a list of names or plain text. {NEEDED}")
    header = find_header(head, id_column)
    first_rows = head[header.next_record :]
    if not first_rows:
        raise InputError(f"The file has a header but no rows under it. {NEEDED}")
    return Layout(separator, header, head[: header.next_record - header.is_in_file], first_rows)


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


def _head(text: Text, separator: str) -> list[Record]:
    head = []
    rows = cells = 0
    for record in islice(records(text, separator), MOST_COMMENTS):
        head.append(Record(record.line, [cell.strip() for cell in record.cells]))
        if not record.is_comment:
            rows, cells = rows + 1, cells + len(record.cells) * any(record.cells[2:])
        if rows == HEAD_ROWS or (rows >= FEWEST_HEAD_ROWS and cells > HEAD_CELLS):
            break
    return head
