"""Settles the separator and the header on the first rows of a file."""

from dataclasses import dataclass
from itertools import islice

from analytics.errors import InputError
from analytics.read.cells import NUMBER
from analytics.read.delimited.header import Header, find_header
from analytics.read.delimited.records import SPACES, Record, numbered_lines, records, split
from analytics.read.signatures import NEEDED

# In order of preference, where they do equally well.
SEPARATORS = "\t;,|"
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


def find_layout(data: bytes, id_column: str | None) -> Layout:
    lines = (line for _, line in numbered_lines(data) if line.strip(f'{SEPARATORS} "\n') and line[0] != "#")
    sample = [line[:SAMPLED_CHARACTERS] for line in islice(lines, HEAD_ROWS)]
    scores = {separator: _characters_in_numbers(sample, separator) for separator in SEPARATORS}
    separator = max(SEPARATORS, key=lambda mark: (scores[mark], sum(mark in line for line in sample)))
    # Spaces also occur inside cells, so they separate only where the first line shows nothing better.
    is_plainly_separated = sample and len(split(sample[0], separator)) > 1 and scores[separator]
    if not is_plainly_separated and _characters_in_numbers(sample, SPACES) > scores[separator]:
        separator = SPACES
    head = _head(data, separator)
    if not head:
        raise InputError(f"The file is empty. {NEEDED}")
    if all(len(record.cells) == 1 for record in head):
        raise InputError(f"The file has only one column, like a list of names or plain text. {NEEDED}")
    header = find_header(head, id_column)
    first_rows = head[header.next_record :]
    if not first_rows:
        raise InputError(f"The file has a header but no rows under it. {NEEDED}")
    return Layout(separator, header, head[: header.next_record - header.is_in_file], first_rows)


def _characters_in_numbers(lines: list[str], separator: str) -> int:
    """The right separator frees whole numbers, where a wrong one frees at most their fragments."""
    rows = (split(line, separator) for line in lines if separator in line.strip(" "))
    return sum(len(cell) for cells in rows for cell in map(str.strip, cells) if NUMBER.match(cell))


def _head(data: bytes, separator: str) -> list[Record]:
    head = []
    rows = cells = 0
    for record in islice(records(data, separator), MOST_COMMENTS):
        head.append(Record(record.line, [cell.strip() for cell in record.cells]))
        if not record.is_comment:
            rows, cells = rows + 1, cells + len(record.cells) * any(record.cells[2:])
        if rows == HEAD_ROWS or (rows >= FEWEST_HEAD_ROWS and cells > HEAD_CELLS):
            break
    return head
