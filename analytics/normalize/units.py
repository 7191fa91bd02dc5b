"""From counts to depth-corrected counts, CPM, FPKM or TPM."""

import numpy as np

from analytics.errors import InputError
from analytics.journal import Journal
from analytics.normalize.mrn import mrn_size_factors
from analytics.normalize.refusals import refuse_extreme, refuse_missing, refuse_negative
from analytics.normalize.tmm import tmm_size_factors
from analytics.phrases import counted, listed
from analytics.recipe.normalize import UNITS, Normalize
from analytics.recipe.read import COUNTED_KINDS, KINDS
from analytics.table import Matrix, Table, Vector

READS_PER_UNIT = {"cpm": 1e6, "cp10k": 1e4, "fpkm": 1e9}


def check_counts(table: Table, totals: Vector, options: Normalize, journal: Journal) -> None:
    step = options.depth.upper() if options.depth != "none" else UNITS[options.unit]
    way_out = "set the depth (normalize.depth) and the unit (normalize.unit) to none"
    refuse_negative(table, step, f"If the values are already logged or scaled, {way_out}.")
    refuse_missing(table, step)
    refuse_extreme(table, step)
    if (totals == 0).any():
        raise InputError(
            f"There are no counts at all in {listed(table.sample_ids.filter(totals == 0).to_list())}, so {step} "
            "cannot be computed. Leave such samples out (read.ignore_columns)."
        )
    if table.kind not in COUNTED_KINDS:
        journal.note(f'{step} is meant for read counts, and this table was read as "{KINDS[table.kind]}".')


def size_factors(counts: Matrix, totals: Vector, options: Normalize, journal: Journal) -> Vector:
    if options.depth == "tmm":
        return tmm_size_factors(counts, totals)
    if options.depth == "mrn":
        return mrn_size_factors(counts, journal)
    return np.ones_like(totals)


def effective_totals(totals: Vector, factors: Vector, options: Normalize) -> Vector:
    return totals if options.depth == "none" else factors * np.exp(np.log(totals).mean())


def in_unit(table: Table, totals: Vector, factors: Vector, options: Normalize, journal: Journal) -> Matrix:
    if options.unit == "none":
        return table.values / factors
    if options.unit == "tpm":
        return _transcripts_per_million(table, _usable_lengths(table, "TPM", journal))
    values = table.values * (READS_PER_UNIT[options.unit] / effective_totals(totals, factors, options))
    if options.unit == "fpkm":
        values /= _usable_lengths(table, "FPKM", journal)[:, None]
    return values


def _transcripts_per_million(table: Table, lengths: Vector) -> Matrix:
    rates = table.values / lengths[:, None]
    sums = np.nansum(rates, axis=0)
    if (sums == 0).any():
        raise InputError(
            f"No gene with a length has counts in {listed(table.sample_ids.filter(sums == 0).to_list())}, so TPM "
            "cannot be computed. Check the lengths, or leave such samples out (read.ignore_columns)."
        )
    rates *= 1e6 / sums
    return rates


def _usable_lengths(table: Table, unit: str, journal: Journal) -> Vector:
    if table.lengths is None or not (table.lengths > 0).any():
        raise InputError(
            f'{unit} needs each gene\'s length, and the table gives none. Add a column named "Length", name the '
            "column that holds them (read.length_column), give a GTF as gene information, or choose CPM as the unit "
            "(normalize.unit)."
        )
    usable = table.lengths > 0
    if not usable.all():
        genes = table.gene_ids.filter(~usable).to_list()
        journal.note(f"{unit} is NA for {counted(len(genes), 'gene')} with no positive length: {listed(genes)}.")
    return np.where(usable, table.lengths, np.nan)
