"""Chooses the genes to analyse, and keeps the reason for leaving out each of the others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.figures.display import SYMBOL_COLUMNS
from analytics.journal import Journal
from analytics.normalize.refusals import refuse_extreme
from analytics.normalize.scaling import SMALLEST, row_means, row_peaks, row_variances
from analytics.normalize.steps import Normalized
from analytics.normalize.units import effective_totals
from analytics.phrases import counted, listed, quoted
from analytics.recipe import Recipe
from analytics.table import Mask, Matrix, Table, Vector

MOST_MISSING = 0.2
# 49 reads in 49 million come to a CPM just under 1, and must still reach 1.
THRESHOLD_SLACK = 1e-14


@dataclass
class Selection:
    kept: Mask
    reasons: np.ndarray
    # Those that pass the filters on expression, whatever else leaves them out.
    expressed: Mask
    samples: Mask

    def require(self, holds: Mask, reason: str) -> None:
        """Leave out the genes for which this does not hold. A gene keeps the first reason that it meets."""
        self.reasons[self.kept & ~holds] = reason
        self.kept &= holds

    def tally(self) -> str:
        return "; ".join(f"{count:,} {reason}" for reason, count in Counter(self.reasons[~self.kept]).items())


def select_genes(normalized: Normalized, recipe: Recipe, journal: Journal) -> Selection:
    table, options = normalized.table, recipe.select
    every = np.ones(len(table.genes), dtype=bool)
    selection = Selection(every, np.full(len(every), "", dtype=object), every, _listed_samples(table, options.samples))
    if recipe.normalize.unit in ("fpkm", "tpm") and table.lengths is not None:
        selection.require(table.lengths > 0, "with no positive length")
    for passing, reason in expression_filters(normalized, recipe):
        selection.require(passing.sum(axis=1) >= options.min_samples, reason)
    selection.expressed = selection.kept.copy()
    if options.genes:
        selection.require(in_list(table, options.genes, journal), "not in the list of genes (select.genes)")
    table = table.keeping_samples(selection.samples)
    missing = np.isnan(table.values).sum(axis=1)
    selection.require(missing <= MOST_MISSING * len(table.samples), f"missing in over {MOST_MISSING:.0%} of samples")
    selection.require(~normalized.unscalable_genes, "all zero or constant, which cannot be scaled")
    methods = [*filter(None, [recipe.cluster]), *recipe.reduce] if recipe.objects == "genes" else []
    for metric in dict.fromkeys(method.metric for method in methods):
        flat = without_distance(table.values, metric)
        if metric in ("pearson", "cosine"):
            flat |= row_peaks(table.values) < SMALLEST  # its length would round to zero
        selection.require(~flat, f"too flat to have a {metric} distance")
    if options.top_variable and options.top_variable < selection.kept.sum():
        unscaled = replace(normalized.table, values=normalized.before_scaling).keeping_samples(selection.samples)
        variances = np.where(selection.kept, row_variances(unscaled.values), -np.inf)
        most_variable = np.zeros_like(selection.kept)
        most_variable[np.argsort(-variances, kind="stable")[: options.top_variable]] = True
        selection.require(most_variable, f"not among the {options.top_variable:,} most variable (select.top_variable)")
    return selection


def _listed_samples(table: Table, names: list[str]) -> Mask:
    ids = table.sample_ids.to_list()
    if absent := sorted(set(names) - set(ids)):
        raise InputError(f"The table has no sample {listed(absent)} (select.samples). It has {listed(ids, most=3)}.")
    return table.sample_ids.is_in(names).to_numpy() if names else np.ones(len(ids), dtype=bool)


def expression_filters(normalized: Normalized, recipe: Recipe) -> Iterator[tuple[Mask, str]]:
    """For each filter, the cells that pass it, and the reason to give for a gene with too few of them."""
    options = recipe.select
    often = f"in fewer than {options.min_samples} samples" if options.min_samples > 1 else "in no sample"
    if options.min_reads is not None:
        totals = effective_totals(normalized.library_sizes, normalized.size_factors, recipe.normalize)
        sequenced = totals > 0
        enough = options.min_reads * totals / (np.median(totals[sequenced]) if sequenced.any() else 1)
        reason = f"reaching about {options.min_reads:g} reads {often} (select.min_reads)"
        yield _reaches(normalized.raw.values, enough) & sequenced, reason
    if options.min_value is not None:
        reason = f"reaching {options.min_value:g} {often} (select.min_value)"
        yield _reaches(normalized.before_log, options.min_value), reason


def _reaches(values: Matrix, threshold: Vector | float) -> Mask:
    return values >= threshold - THRESHOLD_SLACK * np.abs(threshold)


def in_list(table: Table, names: list[str], journal: Journal) -> Mask:
    """A name that is an ID means that gene alone. Others match an ID or a name, such as a symbol, in any case."""
    ids = table.gene_ids.alias("")
    exact = ids.is_in(names)
    are_ids = set(ids.filter(exact))
    # Unnamed, since polars takes a heading such as ^a$ for a pattern.
    known = [column.alias("").str.to_lowercase() for column in table.genes if _names_genes(column)]
    wanted = {name.strip().lower(): name for name in names if name not in are_ids}
    found = {name for column in known for name in column.filter(column.is_in(list(wanted)))}
    if not found and not are_ids:
        raise InputError(
            f"None of the genes in the list (select.genes) is in the table. The list has {listed(names, most=3)}; "
            f"the table has {listed(table.gene_ids.to_list(), most=3)}."
        )
    if absent := [name for key, name in wanted.items() if key not in found]:
        journal.note(f"The table lacks {counted(len(absent), 'gene')} of the list (select.genes): {listed(absent)}.")
    loosely = [column.is_in(list(found)).fill_null(False) for column in known]
    return np.logical_or.reduce([matches.to_numpy() for matches in (exact, *loosely)])


def _names_genes(column: pl.Series) -> bool:
    """Not a column of a few classes: the Entrez ID 2 must not bring in all of chromosome 2."""
    names = column.alias("").drop_nulls()
    return column.name.lower() in SYMBOL_COLUMNS or names.n_unique() > len(names) / 10


def analysed_table(table: Table, selection: Selection, journal: Journal) -> Table:
    """The selected genes, each missing cell filled with its gene's mean."""
    if not selection.kept.any():
        raise InputError(
            f"No gene is left to analyse: {selection.tally()}. Loosen the filters, or name the kind of values "
            f"(read.kind) if they are not {quoted(table.kind)}."
        )
    if not selection.kept.all():
        journal.note(
            f"{selection.kept.sum():,} of {counted(len(selection.kept), 'gene')} were analysed. "
            f"Left out, and listed in excluded.tsv: {selection.tally()}."
        )
    table = table.keeping_genes(selection.kept).keeping_samples(selection.samples)
    refuse_extreme(table, "measuring distances")
    missing = np.isnan(table.values)
    if not missing.any():
        return table
    journal.note(
        f"For the analysis, {counted(missing.sum(), 'missing cell')} in {counted(missing.any(axis=1).sum(), 'gene')} "
        "took the gene's mean. They stay NA in normalized.tsv (read.missing)."
    )
    return replace(table, values=np.where(missing, row_means(table.values)[:, None], table.values))
