"""Reads any file row by row, as text, and names the row whose length is wrong."""

import io

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.read.delimited.layout import Layout
from analytics.read.delimited.records import Record, records
from analytics.read.delimited.text import Text
from analytics.read.rows import REMARK
from analytics.table import Indices

# No text file holds this character, so cells joined by it need no quotes.
JOINT = "\0"


def read_carefully(text: Text, layout: Layout) -> tuple[pl.DataFrame, Indices]:
    """The cells, and the line on which each row starts."""
    regular = io.BytesIO()
    # A lone remark is a footnote if no row follows it and the file was not cut off in it.
    footnote: Record | None = None
    for record in records(text, layout.separator, from_line=layout.first_line):
        cells = record.cells
        if layout.is_triangle:
            cells = cells + [""] * (layout.width - len(cells))
        if len(cells) < layout.width or any(map(str.strip, cells[layout.width :])):
            if not record.is_comment:
                if len(cells) > 1 or not REMARK.search(cells[0]) or not text.ends_with_newline:
                    raise _wrong_length(record, layout)
                footnote = footnote or record
            cells = [layout.separator.join(cells)] + [""] * layout.width
        elif footnote:
            raise _wrong_length(footnote, layout)
        regular.write(f"{record.line}{JOINT}{JOINT.join(cells[: layout.width])}\n".encode())
    schema = {"line": pl.Int64, **{str(position): pl.String for position in range(layout.width)}}
    table = pl.read_csv(regular.getvalue(), has_header=False, separator=JOINT, quote_char=None, schema=schema)
    return table.drop("line"), table["line"].to_numpy().astype(np.intp)


def _wrong_length(record: Record, layout: Layout) -> InputError:
    row_id = quoted(next(filter(None, map(str.strip, record.cells))))[1:-1]
    if len(record.cells) < layout.width:
        advice = "The file may be cut off. Complete the row, with NA for each missing value, or remove it."
    else:
        advice = "Give every column a name, and put quotes around a cell that holds the separator."
    return InputError(
        f"Row {record.line:,} ({row_id}) has {counted(len(record.cells), 'cell')}, but the table has "
        f"{counted(layout.width, 'column')}. {advice}"
    )
