"""Splits text into rows of cells, forgiving the quotes that a strict parser would trip over."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from analytics.limits import limits
from analytics.read.cells import NUMBER
from analytics.read.delimited.text import Text
from analytics.read.size import check_shape

SPACES = " "
MOST_LINES_IN_A_CELL = 20


class Record(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        """So is the line that tells Excel the separator."""
        return self.cells[0].startswith("#") or (self.line == 1 and self.cells[0] == "sep=")


def records(text: Text, separator: str, *, from_line: int = 1) -> Iterator[Record]:
    """The rows that are not blank. Their cells are not trimmed."""
    most_cells = limits().rows_or_columns + 1
    lines = islice(text.numbered_lines(), from_line - 1, None)
    ahead: deque[tuple[int, str]] = deque()
    while following := (ahead.popleft() if ahead else next(lines, None)):
        number, line = following
        if len(line) > most_cells:
            # Checked before the split, which would otherwise take many times the line's memory.
            check_shape(0, len(_split_ignoring_quotes(line.rstrip(f"{separator}\n"), separator, most_cells)) - 1)
        if line.count('"') % 2:
            ahead.extend(islice(lines, MOST_LINES_IN_A_CELL - len(ahead)))
            line = _with_its_continuation(line, ahead, separator)
        cells = split(line, separator)
        if any(map(str.strip, cells)):
            yield Record(number, cells)


def split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == SPACES else line.rstrip("\n")
    if '"' in line:
        # A quote that is never closed is part of the text, as in 5" UTR.
        cells = _split_at_quotes(line, separator, strict=line.count('"') % 2 == 1)
        if cells is not None:
            return cells
    return _split_ignoring_quotes(line, separator)


def _split_ignoring_quotes(line: str, separator: str, most: int = -1) -> list[str]:
    return line.split(None if separator == SPACES else separator, most)


def _split_at_quotes(line: str, separator: str, *, strict: bool) -> list[str] | None:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=strict))
    except csv.Error:
        return None


def _with_its_continuation(line: str, ahead: deque[tuple[int, str]], separator: str) -> str:
    """Join the lines of a quoted cell that holds line breaks, taking them out of `ahead`."""
    if _split_at_quotes(line.rstrip("\n"), separator, strict=True) is not None:
        return line
    joined = line.rstrip("\n")
    for count, (_, following) in enumerate(ahead, start=1):
        # Numbers inside the quotes mean a whole row with a stray quote. Joining would swallow the genes below it.
        if any(NUMBER.match(cell.strip()) for cell in joined.rpartition('"')[2].split(separator)[1:]):
            break
        joined += " " + following.rstrip("\n")
        if _split_at_quotes(joined, separator, strict=True) is not None:
            for _ in range(count):
                ahead.popleft()
            return joined
    return line
