"""Lets polars parse a regular file, straight to numbers where it can. Whatever is in doubt is left to `careful`."""

import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from analytics.read.cells import MISSING_MARKERS
from analytics.read.delimited.layout import Layout
from analytics.read.delimited.records import SPACES
from analytics.read.delimited.text import Text

_PLAIN = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
PLAIN_CELLS = re.compile(f"(?:(?:{_PLAIN}|(?i:{'|'.join(MISSING_MARKERS)}))\n)*")
# A number that shows that points do not group thousands, as they could in 1.200.
POINT_IS_DECIMAL = re.compile(r"[0-9]{4}|\b0\.|\.[0-9]{0,2}(?![0-9])")


def read_quickly(text: Text, layout: Layout, text_columns: Collection[int]) -> pl.DataFrame | None:
    """One row for each line from the layout's first on, or None if the file needs care."""
    with text.open() as stream:
        preamble = b"".join(stream.readline() for _ in range(layout.first_line - 1))
    # polars knows neither runs of spaces nor lines that end in a bare carriage return.
    if layout.separator == SPACES or len(preamble.splitlines()) != layout.first_line - 1:
        return None
    cells = _with_numbers(text, layout, preamble, text_columns)
    if cells is None:
        cells = _parsed(text, layout, numbers=set(), marker=None)
    if cells is None or cells.height != text.lines - layout.first_line + 1:
        return None
    if _text_cells(cells).str.contains_any(['"', "\r"]).any():
        return None
    # polars fills a short row with nulls, so only the number of separators tells it from one with empty cells.
    if cells.to_series(-1).has_nulls():
        separators = _count_outside_text(layout.separator, text, preamble, cells)
        return cells if separators == cells.height * (layout.width - 1) else None
    return cells


def _text_cells(cells: pl.DataFrame) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.String), *(column for column in cells if column.dtype == pl.String)])


def _count_outside_text(character: str, text: Text, preamble: bytes, cells: pl.DataFrame) -> int:
    inside = int(_text_cells(cells).str.count_matches(character, literal=True).sum())
    return text.count(character) - preamble.count(character.encode()) - inside


def _with_numbers(text: Text, layout: Layout, preamble: bytes, text_columns: Collection[int]) -> pl.DataFrame | None:
    rows = [record.cells for record in layout.first_rows if len(record.cells) == layout.width]
    first_cells = {
        position: "\n".join(column) + "\n"
        for position, column in enumerate(zip(*rows, strict=True))
        if position not in text_columns and any(column)
    }
    numbers = {position for position, cells in first_cells.items() if PLAIN_CELLS.fullmatch(cells)}
    if not numbers:
        return None
    seen = "".join(first_cells[position] for position in numbers)
    markers = Counter(re.findall(r"(?m)^[#<]?[Nn].*", seen)).most_common(1)
    cells = _parsed(text, layout, numbers, markers[0][0] if markers else None)
    if cells is None or POINT_IS_DECIMAL.search(seen):
        return cells
    # The first rows leave open what a point means, so none may have gone into a number.
    return None if _count_outside_text(".", text, preamble, cells) else cells


def _parsed(text: Text, layout: Layout, numbers: set[int], marker: str | None) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            text.source,
            has_header=False,
            separator=layout.separator,
            skip_lines=layout.first_line - 1,
            schema={
                str(position): pl.Float64 if position in numbers else pl.String for position in range(layout.width)
            },
            # By column, because NA is a name like any other among the IDs.
            null_values={str(position): marker for position in numbers} if marker else None,
        )
    # polars panics at a lone quote where a number should be.
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
        return None
