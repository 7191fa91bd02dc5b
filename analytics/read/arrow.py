"""Feather and Parquet. Only such a file imports this module, and with it pyarrow."""

import json
from collections.abc import Iterable

import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow import compute, dataset, feather, parquet

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.feather_size import check_declared_size
from analytics.read.files import first_bytes, refused_if_damaged
from analytics.read.grid import Grid, side_by_side
from analytics.read.inputs import InputFile
from analytics.read.signatures import NEEDED
from analytics.read.size import check_shape, check_unpacked_size

ROWS_PER_BATCH = 4096
# Beyond this, a float no longer holds every whole number, which would change an ID.
LARGEST_EXACT = 2**53


def arrow_grid(file: InputFile) -> Grid:
    """Rows are numbered from 1 in messages, since these files have no lines."""
    with refused_if_damaged(file, "a Parquet or Feather file"):
        table = _table(file)
        table.validate(full=True)
        if not (table.num_rows and table.num_columns):
            raise InputError(f"{quoted(file.base_name)} is empty. {NEEDED}")
        names = table.column_names
        index = _stored_index(table.schema)
        # pandas stores its index last.
        order = sorted(range(len(names)), key=lambda at: names[at] not in index)
        header = ["" if names[at].startswith("__index_level_") else names[at].strip() for at in order]
        columns = [_cells(names[at], table.column(at)) for at in order]
        if named_range := next((entry for entry in index if isinstance(entry, dict) and entry["name"]), None):
            header.insert(0, str(named_range["name"]))
            columns.insert(
                0, pl.Series(named_range["start"] + named_range["step"] * np.arange(table.num_rows)).cast(pl.String)
            )
        has_row_names = bool(named_range) or names[order[0]] in index
        return Grid(header, side_by_side(columns), np.arange(1, table.num_rows + 1), has_row_names=has_row_names)


def _table(file: InputFile) -> pa.Table:
    signature = first_bytes(file, 4)
    if signature == b"FEA1":  # The first version is never compressed.
        check_unpacked_size(file.path.stat().st_size)
        table = feather.read_table(file.path)
        check_shape(table.num_rows, table.num_columns - 1)
        return table
    if signature == b"PAR1":
        # Texts stay in their dictionary until they are measured, since every row may repeat one long text.
        texts = [column.name for column in parquet.read_schema(file.path) if _is_text(column.type)]
        with parquet.ParquetFile(file.path, read_dictionary=texts) as stored:
            metadata = stored.metadata
            check_shape(metadata.num_rows, metadata.num_columns - 1)
            check_unpacked_size(sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups)))
            return _gathered(stored.iter_batches(ROWS_PER_BATCH), stored.schema_arrow)
    check_declared_size(file.path)
    with pa.OSFile(str(file.path)) as stream:
        reader = pa.ipc.open_file(stream)
        check_shape(dataset.IpcFileFormat().make_fragment(stream).count_rows(), len(reader.schema) - 1)
        return _gathered(map(reader.get_batch, range(reader.num_record_batches)), reader.schema)


def _gathered(batches: Iterable[pa.RecordBatch], schema: pa.Schema) -> pa.Table:
    kept, size = [], 0
    for batch in batches:
        batch.validate(full=True)
        size += sum(map(_plain_size, batch.columns))
        check_unpacked_size(size)
        kept.append(batch)
    return pa.Table.from_batches(kept, schema)


def _is_text(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def _plain_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and _is_text(column.type.value_type):
        return compute.sum(compute.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return column.nbytes


def _stored_index(schema: pa.Schema) -> list[object]:
    """The names of the columns that were a pandas index, or the description of a range."""
    return json.loads((schema.metadata or {}).get(b"pandas", b"{}")).get("index_columns", [])


def _cells(name: str, column: pa.ChunkedArray) -> pl.Series:
    if pa.types.is_nested(column.type):
        raise InputError(f"Column {quoted(name)} holds lists or records. Save the table with one value in each cell.")
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return pl.Series(column.cast(pa.float64()))
    if pa.types.is_integer(column.type):
        numbers = pl.Series(column).cast(pl.Float64)
        if (numbers.abs() < LARGEST_EXACT).all():
            return numbers
    return pl.Series(column.cast(pa.large_string()))
