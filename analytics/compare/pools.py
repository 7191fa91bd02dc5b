"""Cells of one donor are not replicates, so each donor's cells in each group are pooled into one pseudo-bulk sample."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from analytics.compare.design import Design, checked_design, two_groups
from analytics.design import annotation_column, classes_of, donor_columns, sample_groups
from analytics.errors import InputError
from analytics.explain.agreement import cross_table
from analytics.journal import Journal
from analytics.normalize.scaling import row_means
from analytics.normalize.steps import Normalized, normalize
from analytics.phrases import counted, quoted
from analytics.recipe.compare import Compare
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import COUNTED_KINDS
from analytics.table import Indices, Mask, Matrix, Table

FEWEST_CELLS, FEWEST_READS = 10, 5
# A stray cell or two from another batch is worth no term of its own.
LEAST_UNEVENNESS = 0.1
AS_BULK = Normalize(depth="tmm", unit="cpm", log2=True)


@dataclass(frozen=True)
class Pools:
    """`members` has each pool's columns of the table. `design` has a row for each, as `options` describe it."""

    options: Compare
    members: list[Indices]
    design: Design
    left_out: int
    dropped_block: str | None

    @classmethod
    def of(cls, samples: pl.DataFrame, options: Compare, batch: str | None, *, cells: bool) -> Self:
        assert options.replicate is not None
        donor_of = classes_of(annotation_column(samples, options.replicate, "compare.replicate"))[1]
        groups = two_groups(samples, options)
        first, second = (_by_donor(np.where(group, donor_of, -1), FEWEST_CELLS if cells else 1) for group in groups)
        members = [*first.values(), *second.values()]
        if min(len(first), len(second)) == 0 or len(members) < 3:
            raise InputError(
                f"Pooled by {quoted(options.replicate)} (compare.replicate), the two groups have {len(first):,} and "
                f"{len(second):,} replicates, which is too few to estimate how much they vary. Name another column."
            )
        in_first, donors = np.arange(len(members)) < len(first), [*first, *second]
        block, blocks, dropped = options.block, np.ones((len(members), 1)), None
        if block is not None and block.casefold() == options.replicate.casefold():
            block = None if _are_paired(first, second) else batch
        if block is not None:
            blocks = _block_terms(samples, block, members)
        # A level for every pool is part of how replicates vary, and no block.
        if blocks.shape[1] == len(members):
            block, blocks, dropped = None, blocks[:, :1], block
        if block is None and options.test == "moderated" and _are_paired(first, second):
            block, blocks = options.replicate, np.equal.outer(donors, np.unique(donors)).astype(float)
        options = options.model_copy(update={"block": block})
        left_out = int(np.sum(groups)) - sum(map(len, members))
        return cls(options, members, checked_design(in_first, ~in_first, blocks, options), left_out, dropped)

    def table(self, normalized: Normalized, expressed: Mask, journal: Journal) -> tuple[Table, Mask]:
        """On a log scale, of the expressed genes that can be tested, and which those are."""
        names = [f"pool {number + 1}" for number in range(len(self.members))]
        raw = replace(normalized.raw, samples=pl.DataFrame({"": names}))
        if raw.kind not in COUNTED_KINDS:
            means = [row_means(normalized.before_batch_removal[:, it]) for it in self.members]
            return replace(raw, values=np.array(means).T).keeping_genes(expressed), expressed
        sums = np.array([raw.values[:, it].sum(axis=1) for it in self.members]).T
        groups, depths = (self.design.in_first, ~self.design.in_first), np.nansum(sums, axis=0)
        # Low counts bias both their logs and TMM, which would pass for a difference where one group has few cells.
        enough = sums * min(np.median(depths[group]) for group in groups) >= FEWEST_READS * depths
        smaller_group = min(group.sum() for group in groups)
        if not (testable := expressed & (enough.sum(axis=1) >= smaller_group)).any():
            raise InputError(
                f"No gene has about {FEWEST_READS} reads in {counted(smaller_group, 'pool')}, so there is nothing to "
                "compare (compare.replicate)."
            )
        return normalize(replace(raw, values=sums).keeping_genes(testable), AS_BULK, journal).table, testable


def pools_of(samples: pl.DataFrame, options: Compare, batch: str | None, *, cells: bool) -> Pools | None:
    """By the column that is named. Else cells go by the first likely column that leaves replicates to compare."""
    if options.replicate is not None:
        return Pools.of(samples, options, batch, cells=cells)
    if not (cells and options.find_replicate):
        return None
    for column in donor_columns(samples) or filter(None, [options.block]):
        try:
            return Pools.of(samples, options.model_copy(update={"replicate": column}), batch, cells=cells)
        except InputError:
            continue
    return None


def _by_donor(donor_of: Indices, fewest: int) -> dict[int, Indices]:
    """A pool of a few cells is mostly noise. Such pools are left out, as long as two others remain."""
    sizes = np.bincount(donor_of[donor_of >= 0])
    enough = sizes >= (fewest if np.count_nonzero(sizes >= fewest) > 1 else 1)
    return {donor: np.flatnonzero(donor_of == donor) for donor in np.flatnonzero(enough).tolist()}


def _are_paired(first: dict[int, Indices], second: dict[int, Indices]) -> bool:
    """Pairing leaves the donors that are in one group only with no say, so they must be few."""
    return len(first.keys() & second.keys()) >= max(2, len(first.keys() | second.keys()) / 2)


def _block_terms(samples: pl.DataFrame, block: str, members: list[Indices]) -> Matrix:
    """A constant, and the ways in which the pools differ in their shares of the block's levels."""
    level_of = sample_groups(samples[np.concatenate(members)], block, "compare.block")[1]
    counts = cross_table(np.repeat(np.arange(len(members)), [*map(len, members)]), level_of)
    shares = counts / counts.sum(axis=1, keepdims=True)
    terms, lengths, _ = np.linalg.svd(shares - shares.mean(axis=0), full_matrices=False)
    return np.column_stack([np.ones(len(members)), terms[:, lengths > LEAST_UNEVENNESS]])
