"""Finds the columns of numbers that are coordinates or statistics rather than samples.

A sample may well be called Total, SD, End or B, so a name like these counts only if the values bear it out.
"""

import re
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from analytics.phrases import listed
from analytics.read.decimal import Decimal
from analytics.read.grid import Grid
from analytics.read.numbers import readable_numbers
from analytics.read.vocabulary import CHROMOSOME, Names, key
from analytics.table import Matrix, Vector

CHECKED_ROWS = 500
PROBABILITY = Names(".*(?:pval|pvalue|padj|adjp|qval|qvalue|fdr)s?", "(?:pval|pvalue|padj|qval|qvalue|fdr).*")
FOLD_CHANGE = Names(".*(?:log2?fc|foldchange|lfcse).*|lfc")
SUMMARY = Names("(?:row)?(?:mean|average|avg|median|variance|stdev|stddev)s?(?:expr|expression|counts?)?")
TEST_SUMMARY = Names("basemean[ab]?|aveexpr|logcpm|statistic|dispersion")
TEST_STATISTIC = Names("t|b|f|z|lr|se|stat")
COORDINATE = Names("start|begin|from|end|stop|to|pos|bp")
GC_CONTENT = Names("gc")
STATISTICS: dict[str, list[Callable[..., Any]]] = {
    "total|sum": [np.nansum],
    "mean|average|avg": [np.nanmean],
    "median": [np.nanmedian],
    "max|maximum": [np.nanmax],
    "min|minimum": [np.nanmin],
    "sd|std|stdev": [np.nanstd, partial(np.nanstd, ddof=1)],
    "var|variance": [np.nanvar, partial(np.nanvar, ddof=1)],
}
STATISTIC_WORD = re.compile(rf"(?i)(?<![a-z])(?:row)?({'|'.join(STATISTICS)})s?(?![a-z])")
_SUSPECT_NAMES = (PROBABILITY, FOLD_CHANGE, SUMMARY, TEST_SUMMARY, TEST_STATISTIC, COORDINATE, GC_CONTENT)


def derived_columns(grid: Grid, samples: list[int], decimal: Decimal, notes: list[str]) -> list[int]:
    """Those of the supposed `samples` that are none."""
    names = {position: grid.names[position] for position in samples}
    suspects = [
        position
        for position, name in names.items()
        if STATISTIC_WORD.search(name) or any(name in group for group in _SUSPECT_NAMES)
    ]
    if not suspects:
        return []
    values = readable_numbers([column.head(CHECKED_ROWS) for column in grid.at(samples)], decimal)
    columns = dict(zip(names.values(), values.T, strict=True))
    has_places = any(name in CHROMOSOME for name in grid.names) or _has_intervals(columns)
    # T, B and F are a test's statistics only where they follow its fold change.
    test_start = next((at for at in suspects if names[at] in FOLD_CHANGE), len(grid.names))

    def is_fact(position: int) -> bool:
        name, column = names[position], columns[names[position]]
        return (
            (name in PROBABILITY and _lies_within(column, 0, 1))
            or name in TEST_SUMMARY
            or (name in TEST_STATISTIC and position > test_start)
            or (name in COORDINATE and has_places)
            or (name in GC_CONTENT and (_lies_within(column, 0.1, 0.9) or _lies_within(column, 15, 85)))
        )

    facts = set(filter(is_fact, suspects))
    # A table of nothing but fold changes or means is meant to be analysed as it is.
    sums_up = {at for at in suspects if names[at] in FOLD_CHANGE or names[at] in SUMMARY}
    plain = {
        name: columns[name]
        for at, name in names.items()
        if at not in facts and at not in sums_up and not STATISTIC_WORD.search(name)
    }
    derived = [
        at
        for at in suspects
        if at in facts or (at in sums_up and plain) or _is_statistic(names[at], columns[names[at]], plain)
    ]
    kept = [names[at] for at in suspects if at not in derived and STATISTIC_WORD.fullmatch(names[at])]
    if kept:
        notes.append(
            f"Read as a sample, because the values are not computed from the other columns: {listed(kept)} "
            "(read.annotation_columns)."
        )
    return derived


def _lies_within(column: Vector, low: float, high: float) -> bool:
    return not ((column < low) | (column > high)).any()


def _has_intervals(columns: dict[str, Vector]) -> bool:
    bounds = [column for name, column in columns.items() if name in COORDINATE]
    if len(bounds) != 2:
        return False
    start, end = bounds
    return not ((start >= end) | (start < 0) | (start % 1 > 0)).any() and bool((end >= 1000).any())


def _is_statistic(name: str, column: Vector, plain: dict[str, Vector]) -> bool:
    """Whether the column is what its name says: of all samples, or of those whose names start like its own."""
    word = STATISTIC_WORD.search(name)
    if not word:
        return False
    stem = key(STATISTIC_WORD.sub("", name))
    groups = [list(plain.values()), [values for other, values in plain.items() if key(other).startswith(stem)]]
    functions = next(found for words, found in STATISTICS.items() if re.fullmatch(words, word[1], re.IGNORECASE))
    return any(
        _agrees(column, function, np.column_stack(group))
        for group in groups
        if len(group) > 1
        for function in functions
    )


def _agrees(column: Vector, function: Callable[..., Vector], samples: Matrix) -> bool:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # rows with no values
        expected = function(samples, axis=1)
        # The file's figures are rounded, perhaps to whole numbers.
        rounding = 0.05 if (column % 1 > 0).any() else 0.5
        agrees = np.isclose(column, expected, rtol=0.005, atol=rounding) | np.isnan(column) | np.isnan(expected)
    return bool(agrees.all())
