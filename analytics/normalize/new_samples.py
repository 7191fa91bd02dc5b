"""Normalizes further samples by an earlier table's depth reference and quantiles, each by itself."""

from dataclasses import replace

import numpy as np

from analytics.journal import Journal
from analytics.normalize.mrn import mrn_factors_like
from analytics.normalize.quantile import mean_distribution, with_distribution
from analytics.normalize.refusals import refuse_extreme
from analytics.normalize.steps import Normalized, floored, logged
from analytics.normalize.tmm import tmm_factors_like
from analytics.normalize.units import check_counts, in_unit
from analytics.recipe.normalize import Normalize
from analytics.table import Mask, Matrix, Table


def normalized_like(new: Table, absent: Mask, earlier: Normalized, options: Normalize) -> Matrix:
    """As far as `before_batch_removal`. `new` has the earlier table's genes, with NaN for those that are `absent`."""
    if options.depth != "none" or options.unit != "none":
        new = replace(new, values=_in_unit(new, absent, earlier, options))
    new = logged(floored(new, options), options, Journal())
    refuse_extreme(new, "a predictor")
    if not options.quantile:
        return new.values
    if absent.any():
        # The absent genes may be the high or the low ones, so the others take the values that they had among them.
        return with_distribution(new.values, mean_distribution(earlier.before_batch_removal[~absent]))
    before = logged(replace(earlier.raw, values=earlier.before_log), options, Journal())
    return with_distribution(new.values, mean_distribution(before.values))


def _in_unit(new: Table, absent: Mask, earlier: Normalized, options: Normalize) -> Matrix:
    counts, known = np.where(absent[:, None], 0, new.values), earlier.raw.values
    check_counts(replace(new, values=counts), counts.sum(axis=0), options, Journal())
    # A total must allow for the absent genes, which are taken to have their earlier share of it.
    pooled = known.sum(axis=1)
    whole = counts + np.outer(pooled * absent, counts.sum(axis=0) / (pooled[~absent].sum() or 1))
    totals = whole.sum(axis=0)
    if options.depth == "none":
        factors = np.ones_like(totals)
    else:
        factors = (
            tmm_factors_like(counts, totals, known, earlier.library_sizes, earlier.size_factors)
            if options.depth == "tmm"
            else mrn_factors_like(counts, totals, known, earlier.library_sizes)
        )
        # After a depth step, only the typical library's size enters a unit.
        totals = earlier.library_sizes
    values = in_unit(replace(new, values=whole), totals, factors, options, Journal())
    values[absent] = np.nan
    return values
