"""Numbers as people type or paste them into a box."""

import re

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.cells import FAILED_VALUE, NUMBER_WITH, Sort, sort_of
from analytics.read.numbers import readable_numbers
from analytics.recipe.tools import LARGEST_VALUE, MOST_VALUES, Values
from analytics.table import Vector

LONGEST_TEXT = 40 * MOST_VALUES
# A comma with no digit on one side cannot be part of a number.
BETWEEN = re.compile(r"[ \t;]+|,(?![0-9])")


def typed_numbers(given: Values, box: str, notes: list[str]) -> Vector:
    """NaN where a value is missing. `box` is what messages call them."""
    too_many = InputError(f"{box}: a single test takes at most {MOST_VALUES:,} values.")
    if len(given) > LONGEST_TEXT:
        raise too_many
    values = _read(_cells(given, box, notes), box, notes) if isinstance(given, str) else np.array(given, dtype=float)
    if len(values) > MOST_VALUES:
        raise too_many
    if (np.abs(values) > LARGEST_VALUE).any():
        raise InputError(f"{box}: a value is beyond ±{LARGEST_VALUE:g}. Correct it, or use a larger unit.")
    return values


def _cells(text: str, box: str, notes: list[str]) -> list[str]:
    lines = [list(filter(None, BETWEEN.split(line.strip()))) for line in text.rstrip().splitlines()]
    title = " ".join(lines[0])
    if (
        lines[1:]
        and re.match(r"[^\W\d]", title)
        and sort_of(lines[0][0]) == Sort.WORD
        and not FAILED_VALUE.match(title)
    ):
        notes.append(f"{box}: the first line, {quoted(title)}, is taken for a title.")
        del lines[0]
    # An empty cell of a pasted column keeps its place, or the pairs below it would shift.
    is_column = all(len(line) < 2 for line in lines)
    cells = [cell for line in lines for cell in line or [""] * is_column]
    is_list = len(cells) == 1 or any("," in cell and sort_of(cell) == Sort.WORD for cell in cells)
    return [part for cell in cells for part in cell.split(",")] if is_list else cells


def _read(cells: list[str], box: str, notes: list[str]) -> Vector:
    if word := next((cell for cell in cells if sort_of(cell) == Sort.WORD), None):
        raise InputError(f"{box}: {quoted(word)} is not a number. Correct it, or write NA if it is missing.")
    numbers = [cell for cell in cells if sort_of(cell) == Sort.NUMBER]
    point, comma = (all(re.match(NUMBER_WITH[mark], cell) for cell in numbers) for mark in ".,")
    example = next((cell for cell in numbers if "," in cell), None)
    if example and point == comma:
        raise InputError(
            f"{box}: the comma in {quoted(example)} could mark decimals or thousands, or stand between two numbers. "
            "Write decimals with a point, and put spaces between the numbers."
        )
    if not point:
        notes.append(f"{box}: the comma is read as the decimal mark.")
    values = readable_numbers([pl.Series(cells, dtype=pl.String)], "." if point else ",")[:, 0]
    # What is spelled as a number and still cannot be read is too large.
    return np.where(np.isnan(values) & np.isin(cells, numbers), np.inf, values)
