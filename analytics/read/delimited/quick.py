"""Lets polars parse a regular file, straight to numbers where it can. Whatever is in doubt is left to `careful`."""

import io
import re
from collections import Counter
from collections.abc import Collection

import polars as pl

from analytics.read.cells import MISSING_MARKERS
from analytics.read.delimited.layout import Layout
from analytics.read.delimited.records import SPACES
from analytics.read.files import count_byte

_PLAIN = r"[-+]?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?"
PLAIN_CELLS = re.compile(f"(?:(?:{_PLAIN}|(?i:{'|'.join(MISSING_MARKERS)}))\n)*")
# A number that shows that points do not group thousands, as they could in 1.200.
POINT_IS_DECIMAL = re.compile(r"[0-9]{4}|\b0\.|\.[0-9]{0,2}\b")


def read_quickly(data: bytes, layout: Layout, lines: int, text_columns: Collection[int]) -> pl.DataFrame | None:
    """One row for each line from the layout's first on, or None if the file needs care."""
    stream = io.BytesIO(data)
    preamble = b"".join(stream.readline() for _ in range(layout.first_line - 1))
    # polars knows neither runs of spaces nor lines that end in a bare carriage return.
    if layout.separator == SPACES or len(preamble.splitlines()) != layout.first_line - 1:
        return None
    cells = _with_numbers(data, layout, text_columns)
    if cells is None:
        cells = _parsed(data, layout, numbers=set(), marker=None)
    if cells is None or cells.height != lines - layout.first_line + 1:
        return None
    text = [column for column in cells.get_columns() if column.dtype == pl.String]
    text_cells = pl.concat(text) if text else pl.Series(dtype=pl.String)
    if text_cells.str.contains('["\r]').any():
        return None
    # polars fills a short row with nulls, so only the number of separators tells it from one with empty cells.
    if cells.to_series(-1).has_nulls():
        inside_cells = text_cells.str.count_matches(layout.separator, literal=True).sum()
        between_cells = count_byte(data, layout.separator) - count_byte(preamble, layout.separator) - inside_cells
        if between_cells != cells.height * (layout.width - 1):
            return None
    return cells


def _with_numbers(data: bytes, layout: Layout, text_columns: Collection[int]) -> pl.DataFrame | None:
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
    cells = _parsed(data, layout, numbers, markers[0][0] if markers else None)
    if cells is None or POINT_IS_DECIMAL.search(seen) or b"." not in data:
        return cells
    fractions = pl.any_horizontal((pl.col(pl.Float64) != pl.col(pl.Float64).floor()).any())
    return None if cells.select(fractions).item() else cells


def _parsed(data: bytes, layout: Layout, numbers: set[int], marker: str | None) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            data,
            has_header=False,
            separator=layout.separator,
            skip_lines=layout.first_line - 1,
            schema={
                str(position): pl.Float64 if position in numbers else pl.String for position in range(layout.width)
            },
            # By column, because NA is a name like any other among the IDs.
            null_values={str(position): marker for position in numbers} if marker else None,
        )
    except (pl.exceptions.PolarsError, OSError):
        return None
