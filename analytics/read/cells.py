"""How numbers and missing values are spelled. The patterns suit both Python's and polars' regular expressions."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

MISSING_MARKERS = frozenset({"", "na", "nan", "n/a", "#n/a", "<na>", "null"})
MISSING = f"(?i)^(?:{'|'.join(sorted(MISSING_MARKERS))})$"
GROUP_MARKS = " '’\u00a0\u2009\u202f"
CELLS_PER_BLOCK = 500_000


def _number(decimal: str, group: str) -> str:
    mark = f"[{group}{GROUP_MARKS}]"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{mark}[0-9]{{2,3}})*{mark}[0-9]{{3}})"
    return f"^[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?$"


NUMBER_WITH = {".": _number(".", ","), ",": _number(",", ".")}
NUMBER = re.compile("|".join(NUMBER_WITH.values()))
# What stands where a measurement failed. It is refused like any other word, but it never marks annotation.
FAILED_VALUE = re.compile(r"(?i)^(?:[-+]?inf(?:inity)?|n\.?[da]\.?|#[a-z/0]+[!?]|<.*|[-–—.?*]+)$")


class Sort(IntEnum):
    MISSING = 0
    NUMBER = 1
    WORD = 2


def sort_of(cell: str) -> Sort:
    if NUMBER.match(cell):
        return Sort.NUMBER
    return Sort.MISSING if cell.lower() in MISSING_MARKERS else Sort.WORD


def is_missing(cells: pl.Series) -> pl.Series:
    return cells.str.contains(MISSING).fill_null(True)


def sorts_of(cells: pl.Series) -> NDArray[np.uint8]:
    """`sort_of` for many trimmed cells."""
    sorts = np.full(len(cells), Sort.NUMBER, dtype=np.uint8)
    # A cast settles most cells much sooner than a pattern would.
    cast = cells.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    others = (~cast.is_finite().fill_null(False)).arg_true()
    rest = cells.gather(others)
    spelled_number = rest.str.contains(NUMBER.pattern).fill_null(False).to_numpy()
    sorts[others.to_numpy()] = np.select(
        [spelled_number, is_missing(rest).to_numpy()], [Sort.NUMBER, Sort.MISSING], Sort.WORD
    )
    return sorts


def text_blocks(columns: list[pl.Series]) -> Iterator[tuple[list[int], pl.Series]]:
    """The text columns among these, a few at a time: their places, and their trimmed cells end to end.

    Working on blocks keeps a table of 60,000 short columns as quick as one of a few long ones.
    """
    places = [place for place, column in enumerate(columns) if column.dtype == pl.String]
    step = max(1, CELLS_PER_BLOCK // max(1, len(columns[0]))) if places else 1
    for start in range(0, len(places), step):
        block = places[start : start + step]
        yield block, pl.concat([columns[place] for place in block], rechunk=True).str.strip_chars()
