import numpy as np

from analytics.table import Matrix, Vector


def quantile_normalized(values: Matrix) -> Matrix:
    """Give every sample the mean distribution (Bolstad et al. 2003), as limma's normalizeQuantiles does.

    Ties get the value at their mean rank. A sample with missing cells is stretched over the whole range of ranks.
    """
    ranks = np.linspace(0, 1, len(values))
    samples = [column[~np.isnan(column)] for column in values.T]
    stretched = (np.interp(ranks, np.linspace(0, 1, len(sample)), np.sort(sample)) for sample in samples if len(sample))
    target = sum(stretched, np.zeros(len(values))) / max(1, sum(len(sample) > 0 for sample in samples))
    normalized = np.full(values.shape, np.nan, order="F")
    for position, sample in enumerate(samples):
        normalized[~np.isnan(values[:, position]), position] = np.interp(_relative_ranks(sample), ranks, target)
    return normalized


def _relative_ranks(sample: Vector) -> Vector:
    _, run, sizes = np.unique(sample, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - (sizes + 1) / 2)[run] / max(1, len(sample) - 1)
