from dataclasses import dataclass, replace

import numpy as np

from analytics.errors import InputError
from analytics.journal import Journal
from analytics.normalize.batch import without_batch_effect
from analytics.normalize.quantile import quantile_normalized
from analytics.normalize.refusals import first_cell, refuse_extreme, refuse_negative
from analytics.normalize.replicates import averaged_by
from analytics.normalize.scaling import scaled_rows
from analytics.normalize.units import check_counts, in_unit, size_factors
from analytics.phrases import counted, listed
from analytics.recipe.normalize import SCALINGS, Normalize, Scaling
from analytics.table import Mask, Matrix, Table, Vector


@dataclass(frozen=True)
class Normalized:
    """The normalized table, and the states on the way to it that later steps measure."""

    table: Table
    raw: Table
    before_log: Matrix
    before_batch_removal: Matrix
    before_averaging: Matrix
    before_scaling: Matrix
    library_sizes: Vector
    size_factors: Vector
    unscalable_genes: Mask


def normalize(raw: Table, options: Normalize, journal: Journal) -> Normalized:
    with np.errstate(over="ignore", invalid="ignore"):  # the steps that use the totals refuse such values
        totals = raw.values.sum(axis=0)
        if np.isnan(totals).any():
            totals = np.nansum(raw.values, axis=0)
    factors, table = np.ones_like(totals), raw
    if options.depth != "none" or options.unit != "none":
        check_counts(raw, totals, options, journal)
        factors = size_factors(raw.values, totals, options, journal)
        table = replace(table, values=in_unit(raw, totals, factors, options, journal))
    table = floored(table, options)
    before_log = table.values
    table = logged(table, options, journal)
    if options.quantile:
        refuse_extreme(table, "quantile normalization")
        table = replace(table, values=quantile_normalized(table.values))
    before_batch_removal = table.values
    if options.remove_batch is not None:
        refuse_extreme(table, "batch removal")
        table = without_batch_effect(table, options, journal)
    before_averaging = table.values
    if options.average_by is not None:
        refuse_extreme(table, "averaging")
        table = averaged_by(table, options.average_by)
    before_scaling = table.values
    table = _with_samples_scaled(table, options.scale_samples, journal)
    table, unscalable = _with_genes_scaled(table, options.scale_genes, journal)
    states = before_log, before_batch_removal, before_averaging, before_scaling
    return Normalized(table, raw, *states, totals, factors, unscalable)


def floored(table: Table, options: Normalize) -> Table:
    return table if options.floor is None else replace(table, values=np.maximum(table.values, options.floor))


def logged(table: Table, options: Normalize, journal: Journal) -> Table:
    if not options.log2:
        return table
    pseudocount = options.pseudocount
    values = table.values + pseudocount
    if (too_small := values <= 0).any():
        raise InputError(
            f"log2 needs values above zero, and {first_cell(table, too_small)}, with a pseudocount of "
            f"{pseudocount:g}. Raise the pseudocount (normalize.pseudocount) or set a floor (normalize.floor). "
            "If the values are already logged, turn log2 off (normalize.log2)."
        )
    if table.kind == "logged":
        journal.note("The values look logged already, and log2 was taken again as the recipe asks (normalize.log2).")
    return replace(table, values=np.log2(values, out=values))


def _with_samples_scaled(table: Table, scaling: Scaling, journal: Journal) -> Table:
    _check_scaling(table, scaling, "normalize.scale_samples")
    values, unscalable = scaled_rows(table.values.T, scaling)
    if unscalable.any():
        samples = table.sample_ids.filter(unscalable).to_list()
        journal.note(f"Samples that do not vary cannot be scaled and are written as zeros: {listed(samples)}.")
    return replace(table, values=values.T)


def _with_genes_scaled(table: Table, scaling: Scaling, journal: Journal) -> tuple[Table, Mask]:
    _check_scaling(table, scaling, "normalize.scale_genes")
    values, unscalable = scaled_rows(table.values, scaling)
    if unscalable.any():
        journal.note(
            f"{counted(unscalable.sum(), 'gene')} cannot be scaled, being all zero or constant, "
            "and the normalized table holds zeros there."
        )
    return replace(table, values=values), unscalable


def _check_scaling(table: Table, scaling: Scaling, option: str) -> None:
    if scaling == "center":
        refuse_extreme(table, "centring")
    if scaling in ("sum", "max"):
        refuse_negative(table, f'The scaling "{SCALINGS[scaling]}"', f"Choose a z-score or a norm instead ({option}).")
