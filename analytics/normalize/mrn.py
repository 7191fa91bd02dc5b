import numpy as np

from analytics.journal import Journal
from analytics.table import Matrix, Vector


def mrn_size_factors(counts: Matrix, journal: Journal) -> Vector:
    """Size factors by the median of ratios (Anders and Huber 2010), as DESeq2 computes them."""
    always_counted = (counts > 0).all(axis=1)
    if not always_counted.any():
        journal.note(
            "Every gene has a zero in some sample, so MRN took each gene's geometric mean over its positive counts "
            "(DESeq2's poscounts)."
        )
        return _positive_count_factors(counts)
    logs = np.log(counts[always_counted])
    logs -= logs.mean(axis=1, keepdims=True)
    return np.exp(np.median(logs, axis=0, overwrite_input=True))


def mrn_factors_like(new: Matrix, totals: Vector, counts: Matrix, their_totals: Vector) -> Vector:
    """Size factors of new samples against the geometric means of `counts`, and on the scale of their factors."""
    voting = (counts > 0).all(axis=1)
    some = voting if voting.any() else counts.any(axis=1)
    logs = _positive_logs(counts[some])
    means = np.nansum(logs, axis=1, keepdims=True) / counts.shape[1]
    offset = 0 if voting.any() else np.nanmedian(logs - means, axis=0).mean()
    # A sample with no count in any voting gene has only its total to go by.
    factors, comparable = totals / np.exp(np.log(their_totals).mean()), new[some].any(axis=0)
    factors[comparable] = np.exp(np.nanmedian(_positive_logs(new[some][:, comparable]) - means, axis=0) - offset)
    return factors


def _positive_logs(counts: Matrix) -> Matrix:
    return np.log(counts, out=np.full_like(counts, np.nan), where=counts > 0)


def _positive_count_factors(counts: Matrix) -> Vector:
    logs = _positive_logs(counts)
    logs -= np.nansum(logs, axis=1, keepdims=True) / counts.shape[1]
    medians = np.nanmedian(logs, axis=0)
    return np.exp(medians - medians.mean())
