from typing import Any

import numpy as np
import polars as pl

SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene symbol", "gene_name", "gene name", "genename", "pr_gene_symbol")


def display_names(annotation: pl.DataFrame) -> np.ndarray:
    """Symbols where the table has them, else IDs."""
    ids = annotation.to_series()
    symbols = next((column for column in annotation if column.name.lower() in SYMBOL_COLUMNS), ids)
    return symbols.fill_null(ids).to_numpy()


def rounded(values: np.ndarray) -> Any:
    """To four digits of the values' range, which is more than a screen shows and a quarter of the bytes."""
    extent = np.ptp(values) or np.abs(values).max() or 1
    return np.round(values, min(300, 3 - int(np.floor(np.log10(extent))))).tolist()
