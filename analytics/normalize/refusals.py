"""Refusals that point at the first cell that a step cannot take."""

import numpy as np

from analytics.errors import InputError
from analytics.normalize.scaling import LARGEST, SMALLEST, row_peaks
from analytics.phrases import counted, quoted
from analytics.table import Mask, Table


def first_cell(table: Table, wrong: Mask) -> str:
    gene = int(wrong.any(axis=1).argmax())
    sample = int(wrong[gene].argmax())
    value = table.values[gene, sample]
    state = "missing" if np.isnan(value) else f"{value:g}"
    return f"{quoted(table.gene_ids[gene])} in column {quoted(table.sample_ids[sample])} is {state}"


def refuse_negative(table: Table, step: str, way_out: str) -> None:
    negative = table.values < 0
    if negative.any():
        raise InputError(f"{step} cannot take negative values, and {first_cell(table, negative)}. {way_out}")


def refuse_extreme(table: Table, step: str) -> None:
    """Refuse values whose sums or squares would overflow, or all vanish."""
    peak = np.fmax.reduce(row_peaks(table.values))
    if peak > LARGEST or 0 < peak < SMALLEST:
        raise InputError(
            f"The values are too {'large' if peak > 1 else 'small'} for {step}: "
            f"{first_cell(table, np.abs(table.values) == peak)}. Correct the cell, or give the values in another unit."
        )


def refuse_missing(table: Table, step: str) -> None:
    missing = np.isnan(table.values)
    if missing.any():
        raise InputError(
            f"{step} needs every value, and {first_cell(table, missing)} ({counted(missing.sum(), 'cell')} in all). "
            "Read missing values as zero, or drop the genes that have any (read.missing)."
        )
