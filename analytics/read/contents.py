"""Tells the columns of numbers from the columns of text."""

from typing import Literal

import numpy as np
import polars as pl

from analytics.read.cells import Sort, is_missing, sorts_of, text_blocks
from analytics.read.grid import Grid

type Content = Literal["empty", "numbers", "text"]

# Annotation rows lie within this many rows of the header.
TOP_ROWS = 100
# A number with a bound, a unit, a footnote's mark or stray punctuation; or "not determined".
SPOILT_NUMBER = r"^(?:[<>~≈≤≥]? ?[-+−]?[0-9][0-9.,' ]*(?:%|[*†]+| [a-zµ/]{1,5})?|(?i:n\.?d\.?))$"


def column_contents(grid: Grid) -> list[Content]:
    contents: list[Content] = ["numbers"] * len(grid.columns)
    for position, column in enumerate(grid.columns):
        if column.dtype != pl.String and _starts_missing(column) and column.is_nan().all():
            contents[position] = "empty"
    for positions, cells in text_blocks(grid.columns):
        sorts = sorts_of(cells).reshape((len(positions), -1))
        tallies = zip((sorts == Sort.NUMBER).sum(axis=1), (sorts == Sort.WORD).sum(axis=1), strict=True)
        for position, column_sorts, (numbers, words) in zip(positions, sorts, tallies, strict=True):
            if not numbers and not words:
                contents[position] = "empty"
            elif numbers < words and not _is_spoilt_sample(grid.columns[position], column_sorts):
                contents[position] = "text"
    return contents


def holds_spoilt_numbers(cells: pl.Series) -> bool:
    """Whether a column without one readable number was still meant as numbers."""
    return cells.filter(~is_missing(cells)).str.contains(SPOILT_NUMBER).all()


def _starts_missing(column: pl.Series) -> bool:
    first = column[0]
    return first is None or first != first


def _is_spoilt_sample(column: pl.Series, sorts: np.ndarray) -> bool:
    """Whether a column with more words than numbers is still one of values, which must not pass for annotation.

    Names differ from one another, where the words for a failed measurement repeat.
    """
    numbers, words = np.flatnonzero(sorts == Sort.NUMBER), np.flatnonzero(sorts == Sort.WORD)
    if not len(numbers):
        # Only a spreadsheet's errors and infinities: dashes and question marks also stand for absent annotation.
        return column.gather(words[:TOP_ROWS]).str.contains(r"(?i)^\s*(?:#[a-z/0]+[!?]|[-+]?inf(?:inity)?)\s*$").all()
    is_under_annotation_rows = words[-1] < numbers[0] <= TOP_ROWS and len(numbers) > 1
    return is_under_annotation_rows or column.gather(numbers).n_unique() >= column.gather(words).n_unique()
