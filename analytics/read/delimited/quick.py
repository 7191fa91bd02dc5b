"""Lets polars parse a regular file, straight to numbers where it can. Whatever is in doubt is left to `careful`."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import polars as pl

from analytics.read.cells import MISSING_MARKERS
from analytics.read.decimal import Decimal
from analytics.read.delimited.layout import Layout
from analytics.read.delimited.records import SPACES
from analytics.read.delimited.text import Text

_PLAIN = r"[-+]?[0-9]+(?:[.,][0-9]*)?(?:[eE][-+]?[0-9]+)?"
PLAIN_CELLS = re.compile(f"(?:(?:{_PLAIN}|(?i:{'|'.join(MISSING_MARKERS)}))\n)*")
# A number that shows that points do not group thousands, as they could in 1.200.
POINT_IS_DECIMAL = re.compile(r"[0-9]{4}|\b0\.|\.[0-9]{0,2}(?![0-9])")
# And one that shows it of commas.
COMMA_IS_DECIMAL = re.compile(r"(?m)^[-+]?(?:(?:0|[0-9]{4,}),[0-9]+|[0-9]+,(?:[0-9]{1,2}|[0-9]{4,}))$")


class Parsed(NamedTuple):
    cells: pl.DataFrame
    # As in a Grid.
    decimal_comma: str | None = None


def read_quickly(text: Text, layout: Layout, text_columns: Collection[int], decimal: Decimal | None) -> Parsed | None:
    """One row for each line from the layout's first on, or None if the file needs care."""
    with text.open() as stream:
        preamble = b"".join(stream.readline() for _ in range(layout.first_line - 1))
    # polars knows neither runs of spaces nor lines that end in a bare carriage return.
    if layout.separator == SPACES or len(preamble.splitlines()) != layout.first_line - 1:
        return None
    parsed = _with_numbers(text, layout, preamble, _first_numbers(layout, text_columns), decimal)
    cells = parsed.cells if parsed else _parsed(text, layout, numbers={})
    if cells is None or cells.height != text.lines - layout.first_line + 1:
        return None
    if _text_cells(cells).str.contains_any(['"', "\r"]).any():
        return None
    # polars fills a short row with nulls, so only the number of separators tells it from one with empty cells.
    if cells.to_series(-1).has_nulls():
        separators = _count_outside_text(layout.separator, text, preamble, cells)
        if separators != cells.height * (layout.width - 1):
            return None
    return parsed or Parsed(cells)


def _text_cells(cells: pl.DataFrame) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.String), *(column for column in cells if column.dtype == pl.String)])


def _count_outside_text(character: str, text: Text, preamble: bytes, cells: pl.DataFrame) -> int:
    inside = int(_text_cells(cells).str.count_matches(character, literal=True).sum())
    return text.count(character) - preamble.count(character.encode()) - inside


def _first_numbers(layout: Layout, text_columns: Collection[int]) -> dict[int, str]:
    """For each column that starts with plain numbers, those cells, one to a line."""
    rows = [record.cells for record in layout.first_rows if len(record.cells) == layout.width]
    first_cells = {
        position: "\n".join(column) + "\n"
        for position, column in enumerate(zip(*rows, strict=True))
        if position not in text_columns and any(column)
    }
    return {position: cells for position, cells in first_cells.items() if PLAIN_CELLS.fullmatch(cells)}


def _with_numbers(
    text: Text, layout: Layout, preamble: bytes, first: dict[int, str], decimal: Decimal | None
) -> Parsed | None:
    comma = _decimal_comma(first) if decimal != "." and layout.separator != "," else None
    numbers = {position: cells for position, cells in first.items() if comma or "," not in cells}
    if not numbers:
        return None
    seen = "".join(numbers.values())
    # Integers are parsed sooner, into half the memory, and polars fails at any other number.
    if not any(mark in seen for mark in ".,eE") and (cells := _parsed(text, layout, numbers, pl.Int32)) is not None:
        return Parsed(cells)
    cells = _parsed(text, layout, numbers, decimal_comma=bool(comma))
    if cells is None:
        return None
    # polars takes any point for a decimal mark. Unless it is known to be one, none may have gone into a number.
    point_is_decimal = not comma and decimal != "," and POINT_IS_DECIMAL.search(seen)
    return Parsed(cells, comma) if point_is_decimal or not _count_outside_text(".", text, preamble, cells) else None


def _decimal_comma(first: dict[int, str]) -> str | None:
    """A number that shows the comma to be the decimal mark. Most columns must have one, as a few may be annotation."""
    shown = [match[0] for cells in first.values() if "," in cells and (match := COMMA_IS_DECIMAL.search(cells))]
    return shown[0] if 2 * len(shown) > len(first) else None


def _parsed(
    text: Text,
    layout: Layout,
    numbers: dict[int, str],
    dtype: type[pl.DataType] = pl.Float64,
    *,
    decimal_comma: bool = False,
) -> pl.DataFrame | None:
    markers = Counter(re.findall(r"(?m)^[#<]?[Nn].*", "".join(numbers.values()))).most_common(1)
    try:
        return pl.read_csv(
            text.source,
            has_header=False,
            separator=layout.separator,
            # polars is quicker when it need not look for quotes.
            quote_char='"' if b'"' in text.source else None,
            skip_lines=layout.first_line - 1,
            schema={str(position): dtype if position in numbers else pl.String for position in range(layout.width)},
            # By column, because NA is a name like any other among the IDs.
            null_values={str(position): markers[0][0] for position in numbers} if markers else None,
            decimal_comma=decimal_comma,
        )
    # polars panics at a lone quote where a number should be.
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError:
        return None
