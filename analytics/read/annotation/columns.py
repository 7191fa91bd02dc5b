"""A sheet's cells as text, with its title rows and header still among them.

The reader of tables finds the separator and the header from where the numbers are. A sheet may have no numbers.
"""

from collections import Counter
from itertools import islice, zip_longest

import polars as pl

from analytics.errors import InputError
from analytics.limits import limits
from analytics.phrases import counted, quoted
from analytics.read.annotation.containers import worksheet_text
from analytics.read.delimited.layout import HEAD_ROWS, SEPARATORS
from analytics.read.delimited.records import SPACES, Record, records
from analytics.read.delimited.text import Text, decoded
from analytics.read.files import as_utf8, first_bytes, opening, size_and_lines
from analytics.read.formats import grid_of
from analytics.read.grid import tidied
from analytics.read.inputs import Input, InputFile
from analytics.read.size import WAY_OUT, check_shape
from analytics.read.sniff import container_of
from analytics.recipe.read import Read

# A cell of text takes about this many times the memory of a number.
COST_OF_TEXT = 10


def text_columns(source: Input, notes: list[str]) -> list[pl.Series]:
    """The columns that hold anything: trimmed, and null where a cell is empty."""
    if isinstance(source, InputFile) and (container := container_of(source)) != "arrow":
        columns = _delimited(worksheet_text(source, notes) if container == "workbook" else whole_text(source))
    else:
        grid = grid_of(source, Read(), [])
        columns = [pl.concat([pl.Series([title]), grid.text(at).alias("")]) for at, title in enumerate(grid.header)]
    columns = [column for column in map(tidied, columns) if column.null_count() < len(column)]
    if not columns:
        raise InputError("It is empty. It needs a column of names, and a column for each thing known about them.")
    if len(columns) == 1:
        raise InputError("It has only one column. Beside the names, add a column for each thing known about them.")
    return columns


def opening_text(file: InputFile) -> str:
    return as_utf8(opening(file)).decode(errors="replace")


def whole_text(file: InputFile) -> Text:
    start = opening_text(file)
    if "\0" in start or start.startswith("%PDF-"):
        raise InputError("It is neither text nor a workbook. Save it as tab- or comma-separated text, or as xlsx.")
    size, _ = size_and_lines(file)
    return decoded(first_bytes(file, size))


def separator_of(text: Text) -> str:
    return max(SEPARATORS, key=lambda mark: _merit(text, mark))


def _delimited(text: Text) -> list[pl.Series]:
    separator = separator_of(text)
    rows: list[Record] = []
    width = 0
    for record in records(text, separator):
        rows.append(record)
        width = max(width, len(record.cells))
        check_shape(len(rows) - 1, width - 1)
        check_cell_count((len(rows) - 1) * width)
    if rows:
        _align(rows, separator)
    return [pl.Series(cells, dtype=pl.String) for cells in zip_longest(*(row.cells for row in rows))]


def _merit(text: Text, separator: str) -> tuple[bool, bool, int]:
    """How well a separator explains the first rows. The parts are compared in order."""
    rows = islice((row for row in records(text, separator) if not row.is_comment), HEAD_ROWS)
    widths = [len(row.cells) for row in rows]
    split = Counter(width for width in widths if width > 1)
    is_in_most_rows = 2 * split.total() >= len(widths) > 0
    # Spaces are common inside cells, and tabs are not.
    return (
        is_in_most_rows and separator == "\t",
        is_in_most_rows and separator != SPACES,
        max(split.values(), default=0),
    )


def check_cell_count(cells: int) -> None:
    most = limits().values // COST_OF_TEXT
    if cells > most:
        raise InputError(f"It has more than {most:,} cells, which is the limit for text. {WAY_OUT} CORAZON_MAX_VALUES.")


def _align(rows: list[Record], separator: str) -> None:
    """Put a header that R wrote one name short over its columns, and refuse a row that a stray separator shifted."""
    table = [row for row in rows if not row.is_comment] or rows
    usual = Counter(len(row.cells) for row in reversed(table)).most_common(1)[0][0]
    first = next(place for place, row in enumerate(table) if len(row.cells) >= usual)
    width = len(table[first].cells)
    for row in table[first:]:
        if any(map(str.strip, row.cells[width:])):
            raise InputError(
                f"Row {row.line:,} ({quoted(row.cells[0])}) has {counted(len(row.cells), 'cell')}, but row "
                f"{table[first].line:,} has {width:,}. Give every column a name, and put quotes around a cell that "
                f"holds {'a space' if separator == SPACES else 'the separator'}."
            )
    if first and len(table[first - 1].cells) == width - 1 and any(row.cells[-1].strip() for row in table[first:]):
        table[first - 1].cells.insert(0, "")
