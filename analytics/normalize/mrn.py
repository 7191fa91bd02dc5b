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


def _positive_count_factors(counts: Matrix) -> Vector:
    logs = np.log(counts, out=np.full_like(counts, np.nan), where=counts > 0)
    logs -= np.nansum(logs, axis=1, keepdims=True) / counts.shape[1]
    medians = np.nanmedian(logs, axis=0)
    return np.exp(medians - medians.mean())
