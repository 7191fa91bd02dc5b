"""Sets aside the rows that hold no values: blank ones, remarks, and annotation under the header."""

import re

import numpy as np
import polars as pl

from analytics.phrases import counted, listed
from analytics.read.cells import FAILED_VALUE, Sort, is_missing, sort_of
from analytics.read.contents import TOP_ROWS
from analytics.read.derived import COORDINATE
from analytics.read.grid import Grid
from analytics.read.vocabulary import LENGTH, SAMPLE_IDENTIFIER, SAMPLE_TRAIT, describes_genes, names_the_rows
from analytics.recipe.read import Read

# Text that reads as a sentence or a label rather than as a name.
REMARK = re.compile(r"^\s*[#*†]|: |\S+ \S+ \S")
# With fewer samples, a few repeated whole numbers could as well be a gene's counts.
FEWEST_SAMPLES_FOR_CODES = 8
MOST_CODES = 10
SAMPLED_COLUMNS = 100


def without_blank_rows(grid: Grid, notes: list[str]) -> Grid:
    """Leave out the rows that hold nothing, or nothing but a comment or a footnote."""
    bare = np.ones(grid.cells.height, dtype=bool)
    for position in range(len(grid.columns) - 1, 0, -1):
        bare &= grid.text(position).is_null().to_numpy() if _may_be_blank(grid.columns[position]) else False
        if not bare.any():
            return grid
    first = grid.text(0)
    is_below_table = np.arange(len(bare)) > np.flatnonzero(~bare).max(initial=-1)
    reads_as_remark = first.str.contains(REMARK.pattern).fill_null(False).to_numpy()
    is_comment = (first.str.starts_with("#") & ~is_missing(first)).fill_null(False).to_numpy()
    is_remark = bare & (is_comment | (is_below_table & reads_as_remark))
    if remarks := first.filter(is_remark).to_list():
        notes.append(f"Skipped {counted(len(remarks), 'line')} of remarks: {listed(remarks, most=2)}.")
    return grid.keeping_rows(~(is_remark | (bare & first.is_null().to_numpy())))


def _may_be_blank(column: pl.Series) -> bool:
    return column.dtype == pl.String or column.has_nulls() or column.is_nan().any()


def count_annotation_rows(grid: Grid, ids: pl.Series, samples: list[int], annotation: list[int], options: Read) -> int:
    """How many rows under the header describe the columns.

    Words or a telling name mark such a row. A row of numeric codes, like 0 and 1 for a status, needs more evidence:
    a marked row below it, or that gene annotation is blank in just these rows.
    """
    count = 0
    # featureCounts lists every exon's start and end in one cell, which would pass for a label.
    samples = [at for at in samples if grid.names[at] not in COORDINATE] or samples
    samples = samples[:: 1 + len(samples) // SAMPLED_COLUMNS]
    unannotated = _leading_unannotated_rows(grid, annotation)
    for row in range(min(TOP_ROWS, grid.cells.height - 1)):
        cells = grid.row_text(row, samples)
        is_coded = row < unannotated and _holds_codes(cells) and _has_fractions(grid, unannotated, samples)
        if is_coded or _is_named_as_annotation(ids[row], cells, options) or _holds_labels(cells):
            count = row + 1
        elif not (row < unannotated or _holds_codes(cells) or (" " in ids[row] and max(map(len, cells)) == 1)):
            break
    return count


def _is_named_as_annotation(name: str, cells: list[str], options: Read) -> bool:
    if options.orientation == "genes_in_columns":
        return name == options.length_column or name in LENGTH or describes_genes(name)
    # Under a header of several rows, pandas gives the title of the IDs an otherwise empty row.
    return name in SAMPLE_TRAIT or name in SAMPLE_IDENTIFIER or (names_the_rows(name) and not any(cells))


def _holds_labels(cells: list[str]) -> bool:
    sorts = [sort_of(cell) for cell in cells]
    labels = sum(sort == Sort.WORD and not FAILED_VALUE.match(cell) for sort, cell in zip(sorts, cells, strict=True))
    return labels > max(1, sorts.count(Sort.NUMBER))


def _holds_codes(cells: list[str]) -> bool:
    levels = {cell for cell in cells if sort_of(cell) != Sort.MISSING}
    is_few = len(cells) >= FEWEST_SAMPLES_FOR_CODES and 2 <= len(levels) <= min(MOST_CODES, len(cells) // 3)
    return is_few and all(level.isdecimal() for level in levels)


def _has_fractions(grid: Grid, row: int, samples: list[int]) -> bool:
    return any("." in cell or "," in cell for cell in grid.row_text(row, samples))


def _leading_unannotated_rows(grid: Grid, annotation: list[int]) -> int:
    """The number of rows above the first with gene annotation, if every row from there on has some."""
    if not annotation:
        return 0
    annotated = np.any([grid.text(position).is_not_null().to_numpy() for position in annotation], axis=0)
    first = int(annotated.argmax())
    return first if annotated[first:].all() else 0
