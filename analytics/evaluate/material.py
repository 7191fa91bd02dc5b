"""The values that an evaluation starts from: normalized as far as can be done without learning from the objects."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.design import sample_groups
from analytics.journal import Journal
from analytics.select import expression_filters, in_list
from analytics.table import Indices, Mask, Matrix


@dataclass(frozen=True)
class Material:
    """A column per feature. An object has `sizes` rows in a run: more than one where replicates are to be averaged."""

    values: Matrix
    sizes: Indices
    features: pl.DataFrame
    # The features that the recipe allows, whatever the training set.
    allowed: Mask
    # Each row's batch, or −1 for one that the training table does not have.
    batches: Indices | None = None
    # For each filter on expression, the cells that pass it, and the share of a feature's cells that must.
    passing: tuple[Mask, ...] = ()
    passing_share: float = 0

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    def rows_of(self, objects: Indices) -> Indices:
        sizes = self.sizes[objects]
        return np.repeat(self.sizes.cumsum()[objects] - sizes.cumsum(), sizes) + np.arange(sizes.sum())

    def keeping(self, objects: Indices) -> Self:
        return self._of_rows(self.rows_of(objects), self.sizes[objects])

    def _of_rows(self, rows: Indices, sizes: Indices) -> Self:
        batches = None if self.batches is None else self.batches[rows]
        values, passing = np.ascontiguousarray(self.values[rows]), tuple(cells[rows] for cells in self.passing)
        return replace(self, values=values, sizes=sizes, batches=batches, passing=passing)

    def averaged(self, values: Matrix, objects: Indices) -> Matrix:
        """From the rows of these objects to one row each."""
        if len(values) == len(objects):
            return values
        starts = self.sizes[objects].cumsum() - self.sizes[objects]
        with np.errstate(invalid="ignore"):
            return np.add.reduceat(np.nan_to_num(values), starts) / np.add.reduceat(1 - np.isnan(values), starts)

    def expressed_in(self, rows: Indices) -> Mask:
        least = max(1, int(self.passing_share * len(rows) + 1e-9))
        return np.logical_and.reduce([self.allowed, *(cells[rows].sum(axis=0) >= least for cells in self.passing)])


def material_of(analysis: Analysis, objects: Indices) -> Material:
    """Of these genes or samples of the normalized table."""
    normalized, recipe, samples = analysis.normalized, analysis.recipe, analysis.selection.samples
    if recipe.objects == "genes":
        # Batch removal and averaging work within a gene, so they learn nothing from the others.
        values = normalized.before_scaling[np.ix_(objects, np.flatnonzero(samples))]
        return Material(values, np.ones_like(objects), normalized.table.samples.filter(samples), samples[samples])
    raw, options = normalized.raw, recipe.normalize
    owners = np.arange(len(raw.samples))
    if options.average_by is not None:
        owners = sample_groups(raw.samples, options.average_by, "normalize.average_by")[1]
    listed = recipe.select.genes
    whole = Material(
        normalized.before_batch_removal.T,
        np.ones_like(owners),
        raw.genes,
        # Not the selection's genes: those were chosen with the test samples, perhaps even with their labels.
        in_list(raw, listed, Journal()) if listed else np.ones(len(raw.genes), dtype=bool),
        None if options.remove_batch is None else batches_of(analysis)[1],
        tuple(cells.T for cells, _ in expression_filters(normalized, recipe)),
        recipe.select.min_samples / len(owners),
    )
    rows = np.argsort(owners, kind="stable")
    return whole._of_rows(rows[np.isin(owners[rows], objects)], np.bincount(owners)[objects])


def batches_of(analysis: Analysis) -> tuple[list[str], Indices]:
    column = analysis.recipe.normalize.remove_batch
    assert column is not None
    return sample_groups(analysis.normalized.raw.samples, column, "normalize.remove_batch")
