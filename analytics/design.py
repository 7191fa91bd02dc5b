"""The experiment's design: what the sample sheet says about groups."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.explain.agreement import cross_table
from analytics.phrases import listed, quoted
from analytics.read.vocabulary import DONOR, SPECIMEN
from analytics.table import Indices

# Never the end of a longer number: SRR1039599 and SRR1039600 are not two groups.
REPLICATE_MARK = re.compile(r"(?i)(?:[_\-. ](?:rep(?:licate)?[_\-. ]?|r)?|rep)?(?<!\d)\d{1,2}$|[_\-. ][a-z]$")
# Illumina's sample number, lane and read, which say nothing of the biology.
SEQUENCER_MARKS = re.compile(r"(?:_S\d+)?_L00\d(?:_R[12])?(?:_001)?(?![^\W_])")
# The share of samples that a suggestion may leave in groups of their own.
MOST_ALONE = 0.25
MOST_GROUPINGS_TRIED, MOST_GROUPS_TRIED = 20, 100
WORD = re.compile(r"[A-Z][a-z]+|[A-Z]{2,}(?![a-z])|[a-z]{2,}")


def annotation_column(annotation: pl.DataFrame, name: str, option: str, *, of: str = "samples") -> pl.Series:
    """The column that an option names, in any letter case where that is unambiguous."""
    columns = annotation.get_columns()[1:]
    found = [column for column in columns if column.name == name]
    found = found or [column for column in columns if column.name.casefold() == name.casefold()]
    if len(found) == 1:
        return found[0].alias("")
    if columns:
        way_out = f"They have {listed([column.name for column in columns], most=12)}."
    else:
        way_out = "Add a sample sheet that has it." if of == "samples" else "Add gene information that has it."
    raise InputError(f"The {of} have no annotation {quoted(name)} ({option}). {way_out}")


def sample_groups(samples: pl.DataFrame, name: str, option: str) -> tuple[list[str], Indices]:
    """A column's groups in order of first appearance, and each sample's group. Every sample must have one."""
    column = annotation_column(samples, name, option)
    if column.has_nulls():
        lacking = samples.to_series().alias("").filter(column.is_null()).to_list()
        raise InputError(
            f"The sample sheet gives no {quoted(name)} for {listed(lacking)}, and {option} needs it. Complete the "
            "sheet, or leave such samples out (read.ignore_columns)."
        )
    return classes_of(column)


def classes_of(column: pl.Series) -> tuple[list[str], Indices]:
    """The distinct values in order of first appearance, and each cell's number among them: −1 where it is empty."""
    cells = column.to_list()
    numbers = {name: number for number, name in enumerate(dict.fromkeys(filter(None, cells)))}
    return list(numbers), np.array([numbers.get(cell, -1) for cell in cells], dtype=np.intp)


def smallest_groups(samples: pl.DataFrame) -> dict[str, int]:
    """The size of the smallest group, for each column that puts all samples in groups of two or more."""
    complete = (column for column in samples.get_columns()[1:] if not column.has_nulls())
    sizes = {column.name: Counter(column.to_list()).values() for column in complete}
    return {name: min(counts) for name, counts in sizes.items() if len(counts) > 1 and min(counts) > 1}


def separable_groupings(samples: pl.DataFrame) -> dict[str, list[str]]:
    """For each grouping, the others whose effects can be told from its own. Few columns and few groups are tried."""
    complete = (column for column in samples.get_columns()[1:] if not column.has_nulls())
    few = (column for column in complete if 1 < column.n_unique() <= MOST_GROUPS_TRIED)
    codes = {column.name: classes_of(column)[1] for column in islice(few, MOST_GROUPINGS_TRIED)}
    return {name: [other for other in codes if _are_linked(codes[name], codes[other])] for name in codes}


def _are_linked(first: Indices, second: Indices) -> bool:
    """Whether groups of the second lead from any group of the first to any other."""
    meet = (cross_table(first, second) > 0).astype(float)
    links = meet @ meet.T
    # A graph's Laplacian loses one rank for each of its parts.
    return bool(np.linalg.matrix_rank(np.diag(links.sum(axis=1)) - links) == len(links) - 1)


def donor_columns(samples: pl.DataFrame) -> list[str]:
    """The columns that are named for donors, and then for specimens, where some have several samples or cells."""
    named = [column for names in (DONOR, SPECIMEN) for column in samples.get_columns()[1:] if column.name in names]
    return [column.name for column in named if 1 < len(classes_of(column)[0]) < len(column) - column.null_count()]


def suggested_groups(names: Sequence[str]) -> list[str] | None:
    """Groups as the samples' names suggest them: liver_1 and liver_2, or R1L2Liver and R2L3Liver."""
    names = [SEQUENCER_MARKS.sub("", name) for name in names]
    for groups in (
        [REPLICATE_MARK.sub("", name) for name in names],
        _shared_parts(names, re.compile(r"[^_ .:]+").findall),
        _shared_parts(names, WORD.findall),
    ):
        spellings = {group.casefold(): group for group in reversed(groups)}
        groups = [spellings[group.casefold()] for group in groups]
        alone = sum(size == 1 for size in Counter(groups).values())
        if all(groups) and 2 <= len(spellings) <= len(names) / 2 and alone <= len(names) * MOST_ALONE:
            return groups
    return None


def _shared_parts(names: Sequence[str], split: Callable[[str], list[str]]) -> list[str]:
    """Each name without its numbers, and without the parts that it shares with all names or with none."""
    parts = [
        [part for part in split(name) if REPLICATE_MARK.sub("", f"_{part}").strip("_0123456789")] for name in names
    ]
    uses = Counter(part for name in parts for part in set(name))
    return ["_".join(part for part in name if 1 < uses[part] < len(names)) for name in parts]
