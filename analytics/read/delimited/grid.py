"""A delimited text file as a Grid."""

from collections.abc import Collection
from itertools import islice

import numpy as np

from analytics.limits import limits
from analytics.phrases import counted, listed
from analytics.read.delimited.careful import read_carefully
from analytics.read.delimited.layout import Layout, find_layout, layout_of_distances
from analytics.read.delimited.quick import read_quickly
from analytics.read.delimited.records import records
from analytics.read.delimited.text import Text, decoded
from analytics.read.files import first_bytes, size_and_lines
from analytics.read.grid import Grid, column_names
from analytics.read.inputs import InputFile
from analytics.read.roles import may_be_text
from analytics.read.size import check_shape, check_unpacked_size
from analytics.recipe.read import Read

# A larger file is measured against the limits before it is held in memory.
HELD_UNMEASURED_BYTES = 100_000_000
LAYOUT_BYTES = 16_000_000
# A spreadsheet may save all its rows, however few are in use.
MOST_BLANK_LINES = 1 << 20


def delimited_grid(file: InputFile, options: Read, notes: list[str]) -> Grid:
    return text_grid(text_of(file, options), options, notes)


def text_of(file: InputFile, options: Read) -> Text:
    return decoded(_contents(file, options))


def text_grid(text: Text, options: Read, notes: list[str]) -> Grid:
    check_shape(text.lines - MOST_BLANK_LINES, 0)
    layout = layout_of_distances(text) if options.kind == "distances" else find_layout(text, options.id_column)
    return laid_out_grid(text, layout, options, notes)


def laid_out_grid(
    text: Text, layout: Layout, options: Read, notes: list[str], *, as_text: Collection[int] = ()
) -> Grid:
    """`as_text` are the columns that the format declares to be text."""
    rows = _count_rows(text, layout)
    check_shape(rows, layout.width - 1)

    is_regular = rows == text.lines - layout.first_line + 1
    text_columns = {*as_text, *_text_columns(layout, options)}
    parsed = read_quickly(text, layout, text_columns, options.decimal) if is_regular else None
    if parsed is None:
        cells, row_numbers = read_carefully(text, layout)
        check_shape(cells.height, layout.width - 1)
    else:
        cells, row_numbers = parsed.cells, np.arange(parsed.cells.height) + layout.first_line

    preamble = [" ".join(filter(None, record.cells)) for record in layout.preamble]
    notes.extend(_layout_notes(layout, preamble))
    return Grid(
        layout.header.names,
        cells,
        row_numbers,
        has_row_names=layout.header.is_in_file and not layout.header.names[0] and any(layout.first_rows[0].cells[:1]),
        preamble=preamble,
        decimal_comma=parsed.decimal_comma if parsed else None,
    )


def _contents(file: InputFile, options: Read) -> bytes:
    check_unpacked_size(file.path.stat().st_size)
    data = first_bytes(file, min(HELD_UNMEASURED_BYTES, limits().unpacked_bytes) + 1)
    check_unpacked_size(len(data))
    if len(data) <= HELD_UNMEASURED_BYTES:
        return data
    data = data[:LAYOUT_BYTES]
    size, lines = size_and_lines(file)
    check_shape(lines - MOST_BLANK_LINES, 0)
    layout = find_layout(decoded(data), options.id_column)
    check_shape(lines - layout.first_line, layout.width - 1)
    return first_bytes(file, size)


def _count_rows(text: Text, layout: Layout) -> int:
    """Blank lines are told from rows only where that could bring the table within the limits."""
    rows = text.lines - layout.first_line + 1
    allowed = limits()
    most = min(allowed.rows_or_columns, allowed.values // max(1, layout.width - 1))
    if rows <= most:
        return rows
    filled = sum(1 for _ in islice(records(text, layout.separator, from_line=layout.first_line), most + 1))
    return filled if filled <= most else rows


def _text_columns(layout: Layout, options: Read) -> set[int]:
    """The columns whose spelling must be kept, because they may be IDs or annotation."""
    first = min(next(at for at, cell in enumerate(record.cells) if cell) for record in layout.first_rows)
    names = column_names(layout.header.names)
    return {first} | {position for position, name in enumerate(names) if may_be_text(name, options)}


def _layout_notes(layout: Layout, preamble: list[str]) -> list[str]:
    notes = []
    if preamble:
        notes.append(f"Skipped {counted(len(preamble), 'line')} above the table: {listed(preamble, most=2)}.")
    if not layout.header.is_in_file:
        notes.append(
            f"Row {layout.first_line:,} holds values, so the file has no header and its columns are named by number; "
            "if that row is the header, name its ID column in read.id_column."
        )
    if layout.header.is_short:
        notes.append("The header is one name short, as R writes it, so its names start at the second column.")
    return notes
