"""Names and numbers as figures show them."""

import re
from collections.abc import Sequence
from os.path import commonprefix
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import polars as pl

SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene symbol", "gene_name", "gene name", "genename", "pr_gene_symbol")
DESCRIPTION_COLUMNS = ("description", "gene_description", "gene description", "gene title", "gene_title")
LONGEST_LABEL, LONGEST_DESCRIPTION = 24, 120
SEPARATOR = "[_ .:]"


def display_names(annotation: pl.DataFrame) -> np.ndarray:
    """Symbols where the table has them, else IDs."""
    ids = annotation.to_series()
    symbols = next((column for column in annotation if column.name.lower() in SYMBOL_COLUMNS), ids)
    return symbols.fill_null(ids).to_numpy()


def descriptions_of(annotation: pl.DataFrame) -> list[str] | None:
    """What each gene is, where the table says so. A probe's ID alone tells a reader nothing."""
    ids, *columns = annotation.get_columns()
    for column in columns:
        if column.name.lower() in DESCRIPTION_COLUMNS and (column != ids).any():
            return column.alias("").fill_null("").str.slice(0, LONGEST_DESCRIPTION).to_list()
    return None


def rounded(values: np.ndarray) -> Any:
    """To four digits of the values' range, which is more than a screen shows. What is not finite becomes None."""
    if values.dtype.kind != "f" or not values.size:
        return values.tolist()
    values = values.astype(float)
    finite = np.isfinite(values)
    present = values[finite] if finite.any() else np.ones(1)
    extent = present.max() / 2 - present.min() / 2 or np.abs(present).max() or 1
    digits = min(300, 4 - int(np.ceil(np.log10(extent))))
    values = np.round(values, digits)
    return values.tolist() if finite.all() else np.where(finite, values.astype(object), None).tolist()  # type: ignore[call-overload]


def short_labels(names: Sequence[str], longest: int = LONGEST_LABEL) -> list[str]:
    """Shorten long names: by the start that all share, to first words that differ, or at the end that tells less."""

    def fit(labels: Sequence[str]) -> bool:
        return all(len(label) <= longest for label in labels)

    if fit(names):
        return list(names)
    shared = re.match(f"(?s).*{SEPARATOR}|", commonprefix(list(names)))  # noqa: RUF071
    if shared and len(names) > 1 and fit(rests := [f"…{name[shared.end() :]}" for name in names]):
        return rests
    for words in range(1, 5):
        starts = ["".join(re.split(f"(?={SEPARATOR})", name)[:words]) for name in names]
        if len(set(starts)) == len(names) > 1 and fit(starts):
            return [name if fit([name]) else f"{start}…" for name, start in zip(names, starts, strict=True)]
    heads = [name if fit([name]) else f"{name[: longest - 1]}…" for name in names]
    tails = [name if fit([name]) else f"…{name[1 - longest :]}" for name in names]
    return tails if len(set(tails)) > len(set(heads)) else heads
