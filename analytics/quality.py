"""A look at the samples themselves: their depth, their distributions, and how alike they are."""

from dataclasses import dataclass

import numpy as np

from analytics.journal import Journal
from analytics.normalize.scaling import constant_rows, row_means
from analytics.normalize.steps import Normalized
from analytics.phrases import listed, quoted
from analytics.recipe.normalize import Normalize
from analytics.table import Indices, Mask, Matrix, Table
from analytics.threads import for_each, spans

LINEAR_KINDS = ("counts", "abundance", "intensities", "single_cell")
FEWEST_TO_COMPARE = 4
MOST_TO_COMPARE = 3000
SHALLOW_SHARE = 0.1
# An outlier is this many times as far from its nearest sample as is usual, and this many deviations beyond it.
OUTLIER_RATIO, OUTLIER_DEVIATIONS, SMALLEST_OUTLYING_GAP = 3, 6, 0.05
# With many samples the deviation is reliable, and a smaller ratio will do.
MANY_SAMPLES, RATIO_AMONG_MANY = 20, 2
# Log ratios correlate too weakly for any gap to reach such a ratio, so keeping this share of a clear correlation is
# also too little.
UNRELATED_SHARE, CLEAR_CORRELATION, FEWEST_GENES_FOR_UNRELATED = 0.25, 0.3, 200
# A sample is incomplete when it has under this share of the usual number of values.
INCOMPLETE_SHARE = 0.5
MOST_OUTLIERS_TOLD = 5
CELLS_AT_A_TIME = 250_000


@dataclass(frozen=True)
class Quality:
    """`after` holds the `genes` that were expressed and vary, normalized and on a log scale, before any averaging."""

    genes: Mask
    after: Matrix
    correlations: Matrix | None
    outliers: Mask


def on_log_scale(values: Matrix, genes: Mask, samples: Indices, *, linear: bool) -> Matrix:
    """Of these genes and samples, in single precision. A few samples at a time stay in the processor's cache."""
    logs: np.ndarray = np.empty((len(samples), int(genes.sum())), np.float32)

    def fill(span: slice) -> None:
        part = values.T[samples[span]].compress(genes, axis=1)
        np.clip(part, 0 if linear else -1e30, 1e30, out=logs[span], casting="same_kind")
        if linear:
            np.log2(logs[span] + 1, out=logs[span])

    for_each(fill, few_samples_at_a_time(len(values), len(samples)))
    return logs.T


def few_samples_at_a_time(genes: int, samples: int) -> list[slice]:
    return spans(samples, max(8, CELLS_AT_A_TIME // max(genes, 1)))


def check_samples(
    normalized: Normalized, expressed: Mask, options: Normalize, journal: Journal, *, cells: bool
) -> Quality | None:
    """Point out the samples that deserve a second look. None is ever dropped."""
    raw = normalized.raw
    genes = expressed & (~constant_rows(raw.values) if len(raw.samples) > 1 else raw.values[:, 0] != 0)
    linear = raw.kind in LINEAR_KINDS and not options.log2
    after = on_log_scale(normalized.before_averaging, genes, np.arange(len(raw.samples)), linear=linear)
    if not len(after) or raw.kind == "distances":
        return None
    correlations, outliers = None, np.zeros(len(raw.samples), dtype=bool)
    if not cells and raw.kind != "measurements" and 1 < len(raw.samples) <= MOST_TO_COMPARE and len(after) > 2:
        correlations = _correlations(after)
        outliers = _unlike_the_rest(raw, correlations, len(after), journal)
        # Filled with the genes' means, such a sample correlates well with every other.
        present = np.count_nonzero(~np.isnan(after), axis=0)
        outliers |= _short_of(raw, present, INCOMPLETE_SHARE, "half the usual number of values", journal)
    if raw.kind == "counts" and not cells:
        outliers |= _short_of(raw, normalized.library_sizes, SHALLOW_SHARE, "a tenth of the usual reads", journal)
    return Quality(genes, after, correlations, outliers)


def with_gene_means(values: Matrix) -> Matrix:
    missing = np.isnan(values)
    return np.where(missing, np.nan_to_num(row_means(values))[:, None], values) if missing.any() else values


def _correlations(values: Matrix) -> Matrix:
    centred = with_gene_means(values)
    centred = centred - centred.mean(axis=0)
    centred /= max(centred.max(), -centred.min()) or 1
    products = (centred.T @ centred).astype(float)
    norms = np.sqrt(products.diagonal())
    norms[norms == 0] = 1
    return np.clip(products / norms / norms[:, None], -1, 1)


def _unlike_the_rest(table: Table, correlations: Matrix, genes: int, journal: Journal) -> Mask:
    """By the nearest sample, not by the average of all: groups that differ by design are no outliers."""
    nearest = (correlations - 3 * np.eye(len(correlations))).max(axis=1)
    gaps = 1 - nearest
    usual = np.median(gaps)
    deviation = 1.4826 * np.median(np.abs(gaps - usual))
    ratio = RATIO_AMONG_MANY if len(gaps) >= MANY_SAMPLES else OUTLIER_RATIO
    outliers = gaps > max(ratio * usual, usual + OUTLIER_DEVIATIONS * deviation, SMALLEST_OUTLYING_GAP)
    if 1 - usual > CLEAR_CORRELATION and genes >= FEWEST_GENES_FOR_UNRELATED:
        outliers |= nearest < UNRELATED_SHARE * (1 - usual)
    outliers &= len(gaps) >= FEWEST_TO_COMPARE
    if outliers.any():
        worst = np.argsort(-gaps)[: min(outliers.sum(), MOST_OUTLIERS_TOLD)].tolist()
        named = ", ".join(f"{quoted(table.sample_ids[sample])} ({nearest[sample]:.2f})" for sample in worst)
        journal.note(
            f"Possible outliers: a sample usually correlates at {1 - usual:.2f} with the one most like it, but not "
            f"{named}{' and others' if outliers.sum() > len(worst) else ''}. Nothing was dropped; if that is not "
            "expected of the biology, leave such samples out (read.ignore_columns)."
        )
    return outliers


def _short_of(table: Table, amounts: np.ndarray, share: float, in_words: str, journal: Journal) -> Mask:
    short = amounts < share * np.median(amounts)
    if short.any():
        journal.note(
            f"Possible outliers, with under {in_words}: {listed(table.sample_ids.filter(short).to_list())}. "
            "Nothing was dropped (read.ignore_columns)."
        )
    return short
