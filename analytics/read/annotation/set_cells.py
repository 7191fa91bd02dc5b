"""A file of gene sets as a list of its cells. Its rows differ in length, and may be far more than a table's."""

from collections.abc import Iterator
from itertools import batched

import polars as pl

from analytics.errors import InputError
from analytics.read.annotation.columns import check_cell_count, separator_of, text_columns, whole_text
from analytics.read.annotation.containers import unpacked, worksheet_text
from analytics.read.annotation.sheet import ABSENT, numbers_the_rows
from analytics.read.delimited.records import records
from analytics.read.delimited.text import Text
from analytics.read.files import opening
from analytics.read.grid import tidied
from analytics.read.inputs import Input, InputFile
from analytics.read.signatures import NEEDED, refuse_other_formats
from analytics.read.sniff import container_of

SETS_NEEDED = "Give a GMT file, or two columns: a set's name and one of its genes on each row."
ROWS_AT_ONCE = 1000


def filled_cells(given: Input, notes: list[str]) -> pl.DataFrame:
    """Each `cell` that holds something, with its `line` and its `place` in the line, in the file's order."""
    with unpacked(given) as source:
        if not isinstance(source, InputFile) or (container := container_of(source)) == "arrow":
            parts = [_of_columns(text_columns(source, notes))]
        else:
            parts = list(_of_text(worksheet_text(source, notes) if container == "workbook" else _plain_text(source)))
    if not any(map(len, parts)):
        raise InputError(f"It is empty. {SETS_NEEDED}")
    return pl.concat(parts).with_columns(pl.col("place") - pl.col("place").min())


def _plain_text(file: InputFile) -> Text:
    text = whole_text(file)
    try:
        refuse_other_formats(file.base_name, opening(file))
    except InputError as error:
        raise InputError(str(error).replace(NEEDED, SETS_NEEDED)) from error
    return text


def _of_columns(columns: list[pl.Series]) -> pl.DataFrame:
    rows = pl.select(cell=pl.concat_list(column.alias(str(at)) for at, column in enumerate(columns)))
    # pandas numbers the columns of a frame that has no header.
    is_numbered = numbers_the_rows(rows["cell"][0].drop_nulls())
    return _spread(rows.with_row_index("line", 1)[int(is_numbered) :])


def _of_text(text: Text) -> Iterator[pl.DataFrame]:
    rows = (row for row in records(text, separator_of(text)) if not row.is_comment)
    count = 0
    for batch in batched(rows, ROWS_AT_ONCE, strict=False):
        count += sum(len(row.cells) for row in batch)
        check_cell_count(count)
        # One text for each row crosses into polars many times faster than a list does.
        lines = {"line": [row.line for row in batch], "cell": ["\0".join(row.cells) for row in batch]}
        yield _spread(pl.DataFrame(lines).with_columns(pl.col("cell").str.split("\0")))


def _spread(rows: pl.DataFrame) -> pl.DataFrame:
    places = pl.int_ranges(pl.col("cell").list.len(), dtype=pl.Int32)
    cells = rows.select(pl.col("line").cast(pl.Int32), "cell", place=places).explode("cell", "place")
    return cells.with_columns(tidied(cells["cell"])).filter(~pl.col("cell").is_in(ABSENT))
