import numpy as np

from analytics.table import Mask, Matrix, Vector

RATIO_TRIM = 0.3
LEVEL_TRIM = 0.05


def tmm_size_factors(counts: Matrix, totals: Vector) -> Vector:
    """Size factors by the trimmed mean of M-values (Robinson and Oshlack 2010), as edgeR computes them."""
    counts = counts[counts.any(axis=1)]
    reference = _reference_sample(counts, totals)
    factors = [
        _trimmed_mean_ratio(counts[:, sample], totals[sample], counts[:, reference], totals[reference])
        for sample in range(len(totals))
    ]
    effective = totals * factors
    return effective / np.exp(np.log(effective).mean())


def _reference_sample(counts: Matrix, totals: Vector) -> int:
    upper_quartiles = np.quantile(counts, 0.75, axis=0) / totals
    if np.median(upper_quartiles) < 1e-20:
        return int(np.sqrt(counts).sum(axis=0).argmax())
    return int(np.abs(upper_quartiles - upper_quartiles.mean()).argmin())


def _trimmed_mean_ratio(sample: Vector, total: float, reference: Vector, reference_total: float) -> float:
    both = (sample > 0) & (reference > 0)
    sample, reference = sample[both], reference[both]
    ratios = np.log2((sample / total) / (reference / reference_total))
    if np.abs(ratios).max(initial=0) < 1e-6:
        return 1.0
    levels = (np.log2(sample / total) + np.log2(reference / reference_total)) / 2
    keep = _untrimmed(ratios, RATIO_TRIM) & _untrimmed(levels, LEVEL_TRIM)
    variances = (total - sample) / total / sample + (reference_total - reference) / reference_total / reference
    weights = 1 / variances[keep]
    return 2 ** (weights @ ratios[keep] / weights.sum()) if keep.any() else 1.0


def _untrimmed(values: Vector, trim: float) -> Mask:
    """Ties share their mean rank, so a run of equal values is kept or trimmed as a whole."""
    _, run, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks = (sizes.cumsum() - (sizes - 1) / 2)[run]
    lowest = np.floor(len(values) * trim) + 1
    return (ranks >= lowest) & (ranks <= len(values) + 1 - lowest)
