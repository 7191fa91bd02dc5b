"""Gene lengths from a column of text."""

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.cells import GROUP_MARKS, is_missing
from analytics.read.numbers import readable_numbers
from analytics.table import Vector

WHOLE = rf"^(?:[0-9]+|[0-9]{{1,3}}(?:[.,{GROUP_MARKS}][0-9]{{3}})+)$"
DECIMAL_COMMA = r"^[0-9.]+,(?:[0-9]{1,2}|[0-9]{4,})$|^[0-9]{4,},[0-9]+$"
# The bounds of a typical gene's length. Entrez IDs are mostly larger, and codes smaller.
TYPICAL_BASES = (100, 20_000)


def lengths_in(cells: pl.Series, ids: pl.Series) -> Vector:
    lengths = _numbers(cells)
    for row in np.flatnonzero(np.isnan(lengths) & ~is_missing(cells).to_numpy())[:1].tolist():
        raise InputError(
            f"The {quoted(cells.name)} of {quoted(ids[row])} is {quoted(cells[row])}, which is not a number. Correct "
            "the cell, or leave it empty if it is missing."
        )
    return lengths


def look_like_lengths(cells: pl.Series) -> bool:
    lengths = _numbers(cells.drop_nulls())
    return len(lengths) > 0 and bool(TYPICAL_BASES[0] <= np.median(lengths) <= TYPICAL_BASES[1])


def _numbers(cells: pl.Series) -> Vector:
    if cells.str.contains(WHOLE).all():
        # No gene is 1.2 bases long, so 1.200 and 1,200 are both over a thousand; 523.125 is an effective length.
        whole = cells.str.replace_all("[^0-9]", "").cast(pl.Float64).to_numpy()
        if not (whole > 0).any() or np.nanmedian(whole) <= TYPICAL_BASES[1] or not cells.str.contains("[.]").any():
            return whole
    return readable_numbers([cells], "," if cells.str.contains(DECIMAL_COMMA).any() else ".")[:, 0]
