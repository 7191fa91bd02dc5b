import math
from collections.abc import Callable

import numpy as np

from analytics.table import Indices, Mask, Matrix, Vector
from analytics.threads import in_order

RATIO_TRIM = 0.3
LEVEL_TRIM = 0.05
# numpy's logarithm and the C library's, which R uses, differ by far less than this.
LAST_DIGITS = 1e-12


def tmm_size_factors(counts: Matrix, totals: Vector) -> Vector:
    """Size factors by the trimmed mean of M-values (Robinson and Oshlack 2010), as edgeR computes them."""
    reference = _reference_sample(counts, totals)
    effective = _effective_totals(counts, totals, counts[:, reference], totals[reference])
    return effective / np.exp(np.log(effective).mean())


def tmm_factors_like(new: Matrix, totals: Vector, counts: Matrix, their_totals: Vector, factors: Vector) -> Vector:
    """Size factors of new samples against the reference sample of `counts`, and on the scale of their `factors`."""
    reference = _reference_sample(counts, their_totals)
    effective = _effective_totals(new, totals, counts[:, reference], their_totals[reference])
    return effective * factors[reference] / their_totals[reference]


def _effective_totals(counts: Matrix, totals: Vector, reference: Vector, its_total: float) -> Vector:
    # Only the genes that the reference has counts for can be compared with it.
    genes = np.flatnonzero(reference / its_total > 0)
    shares, variances = reference[genes] / its_total, _variances(reference[genes], its_total)
    logs = np.log2(shares)

    def factor(sample: int) -> float:
        return _trimmed_mean_ratio(counts[:, sample].take(genes), totals[sample], shares, logs, variances)

    return totals * list(in_order(factor, range(len(totals))))


def _reference_sample(counts: Matrix, totals: Vector) -> int:
    counted = np.flatnonzero(counts.max(axis=1))
    below, part = divmod(0.75 * (len(counted) - 1), 1)

    def upper_quartile(sample: int) -> float:
        low, high = _ranked(counts[:, sample].take(counted), int(below), min(int(below) + 1, len(counted) - 1))
        return low if low == high else (1 - part) * low + part * high

    quartiles = list(in_order(upper_quartile, range(len(totals)))) / totals
    if np.median(quartiles) < 1e-20:
        return int(np.sqrt(counts).sum(axis=0).argmax())
    return int(np.abs(quartiles - quartiles.mean()).argmin())


def _variances(counts: Vector, total: float) -> Vector:
    with np.errstate(over="ignore"):  # a count next to zero simply gets no weight
        return (total - counts) / total / counts


def _trimmed_mean_ratio(
    counts: Vector, total: float, theirs: Vector, their_logs: Vector, their_variances: Vector
) -> float:
    ours = counts / total
    both = np.flatnonzero(ours)
    ours, theirs, our_logs, their_logs = (
        ours.take(both),
        theirs.take(both),
        np.log2(ours.take(both)),
        their_logs.take(both),
    )
    ratios = our_logs - their_logs
    if np.abs(ratios).max(initial=0) < 1e-6:
        return 1.0
    keep = _untrimmed(ratios, RATIO_TRIM, lambda near: _log2(ours[near] / theirs[near]))
    keep &= _untrimmed(our_logs + their_logs, LEVEL_TRIM, lambda near: _log2(ours[near]) + _log2(theirs[near]))
    kept = np.flatnonzero(keep)
    genes = both.take(kept)
    weights = 1 / (_variances(counts.take(genes), total) + their_variances.take(genes))
    return 2 ** ((weights * ratios.take(kept)).sum() / weights.sum()) if weights.any() else 1.0


def _untrimmed(values: Vector, trim: float, as_in_r: Callable[[Indices], Vector]) -> Mask:
    """Ties share their mean rank, so a run of equal values is kept or trimmed as a whole.

    Which values tie depends on the last digit, so those at either cut are computed again exactly as R does.
    """
    lowest = math.floor(len(values) * trim) + 1
    highest = len(values) + 1 - lowest
    cuts = _ranked(values.copy(), lowest - 1, highest - 1)
    keep = (values > cuts[0]) & (values < cuts[1])
    for cut in cuts:
        under = values < cut - LAST_DIGITS
        near = np.flatnonzero((values <= cut + LAST_DIGITS) & ~under)
        _, run, sizes = np.unique(as_in_r(near), return_inverse=True, return_counts=True)
        ranks = np.count_nonzero(under) + (sizes.cumsum() - (sizes - 1) / 2)[run]
        keep[near] = (ranks >= lowest) & (ranks <= highest)
    return keep


def _ranked(values: Vector, low: int, high: int) -> tuple[float, float]:
    """The values at two places in sorted order; `values` is reordered. numpy is quick only at one place at a time."""
    values.partition(high)
    if low < high:
        values[:high].partition(low)
    return values[low], values[high]


def _log2(values: Vector) -> Vector:
    distinct, of_value = np.unique(values, return_inverse=True)
    return np.array([math.log2(value) for value in distinct.tolist()])[of_value]
