"""A pandas DataFrame as a Grid. Only a caller who has one imports this module, and with it pandas."""

import numpy as np
import pandas as pd
import polars as pl

from analytics.errors import InputError
from analytics.read.grid import Grid, cell_text, side_by_side
from analytics.read.size import check_shape


def frame_grid(frame: pd.DataFrame) -> Grid:
    """Rows are numbered from 1 in messages, since a frame has no lines."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A table is a file or a pandas DataFrame, not a {type(frame).__name__}.")
    if frame.empty:
        raise InputError("The data frame is empty. It needs a row for each gene and a column for each sample.")
    index = frame.index
    is_plain = isinstance(index, pd.RangeIndex) and index.name is None
    levels = [] if is_plain else [index.get_level_values(level) for level in range(index.nlevels)]
    check_shape(len(frame), len(levels) + frame.shape[1] - 1)
    header = [_name(label) for label in [*(level.name for level in levels), *frame.columns]]
    columns = [_text(level) for level in levels] + [_cells(column) for _, column in frame.items()]
    return Grid(header, side_by_side(columns), np.arange(1, len(frame) + 1), has_row_names=not is_plain)


def _name(label: object) -> str:
    if isinstance(label, tuple):
        return "_".join(filter(None, map(_name, label)))
    return "" if label is None else str(label).strip()


def _cells(column: pd.Series) -> pl.Series:
    if column.dtype == object:
        column = column.infer_objects()
    if pd.api.types.is_any_real_numeric_dtype(column.dtype):
        return pl.Series(column.to_numpy(dtype=np.float64, na_value=np.nan))
    return _text(column)


def _text(column: pd.Series | pd.Index) -> pl.Series:
    cells = (cell_text(float(cell)) if isinstance(cell, float) else str(cell) for cell in column)
    return pl.Series(
        [None if absent else cell for cell, absent in zip(cells, column.isna(), strict=True)], dtype=pl.String
    )
