"""A second table's samples, prepared as the training table's were, for the model to label."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.design import annotation_column
from analytics.errors import InputError
from analytics.evaluate.material import Material, batches_of
from analytics.normalize.new_samples import normalized_like
from analytics.normalize.scaling import row_means, row_variances
from analytics.phrases import listed, quoted
from analytics.read.annotation.adding import refusals_about
from analytics.read.annotation.gene_ids import spellings_in
from analytics.table import Indices, Mask, Matrix, Table

# Prepared samples whose spread differs from the training table's by this factor are of another kind.
UNLIKE = 2


@dataclass(frozen=True)
class Unlabelled:
    """A row per sample, with NaN for the training table's genes that are `absent`."""

    ids: pl.Series
    values: Matrix
    batches: Indices | None
    absent: Mask

    def after(self, material: Material) -> Material:
        batches = None if material.batches is None else np.r_[material.batches, self.batches]
        sizes = np.r_[material.sizes, np.ones(len(self.ids), dtype=np.intp)]
        return replace(material, values=np.vstack([material.values, self.values]), sizes=sizes, batches=batches)


def unlabelled_of(analysis: Analysis) -> Unlabelled | None:
    given, source, raw = analysis.to_label, analysis.inputs.to_label, analysis.normalized.raw
    if given is None or source is None:
        return None
    if analysis.recipe.objects != "samples":
        raise InputError("Only the samples of a second table can be labelled (to_label). Set objects to samples.")
    spellings = spellings_in(given.gene_ids, raw.gene_ids)
    if (absent := spellings.is_null().to_numpy()).all():
        its, ours = (listed(table.gene_ids.to_list(), most=3) for table in (given, raw))
        raise InputError(f"The table to label (to_label) shares no ID with the first. It has {its}, and that {ours}.")
    rows = {name: row for row, name in enumerate(given.gene_ids)}
    values = np.full((len(absent), len(given.samples)), np.nan, order="F")
    values[~absent] = given.values[[rows[name] for name in spellings.drop_nulls()]]
    with refusals_about("The table to label", source):
        matched = replace(raw, values=values, samples=given.samples)
        values = normalized_like(matched, absent, analysis.normalized, analysis.recipe.normalize)
    _note_another_scale(values[~absent], analysis.normalized.before_batch_removal[~absent], given, analysis)
    return Unlabelled(given.sample_ids, values.T, _batches(given, analysis), absent)


def _batches(given: Table, analysis: Analysis) -> Indices | None:
    if (column := analysis.recipe.normalize.remove_batch) is None:
        return None
    numbers = {name: number for number, name in enumerate(batches_of(analysis)[0])}
    try:
        names = annotation_column(given.samples, column, "normalize.remove_batch").to_list()
    except InputError:
        names = [None] * len(given.samples)
    batches = np.array([numbers.get(name, -1) for name in names], dtype=np.intp)
    if unknown := int((batches < 0).sum()):
        analysis.journal.note(
            f"In the table to label, {unknown:,} of {len(batches):,} are in no {quoted(column)} of the first table, so "
            "no batch effect was removed from them."
        )
    return batches


def _note_another_scale(new: Matrix, known: Matrix, given: Table, analysis: Analysis) -> None:
    levels, spreads = row_means(known.T), np.sqrt(row_variances(known.T))
    new_levels, new_spreads = row_means(new.T), np.sqrt(row_variances(new.T))
    widest = np.fmax.reduce(spreads)
    unlike = (new_spreads > UNLIKE * widest) | (new_spreads < np.fmin.reduce(spreads) / UNLIKE)
    unlike |= (new_levels > np.fmax.reduce(levels) + widest) | (new_levels < np.fmin.reduce(levels) - widest)
    if unlike.any():
        analysis.journal.note(
            f"In the table to label, {listed(given.sample_ids.alias('').filter(unlike).to_list())} lie far outside the "
            "first table's range of values. Trust their labels only if both tables hold the same kind of values."
        )
