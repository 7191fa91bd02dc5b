import numpy as np

from analytics.table import Matrix, Vector


def quantile_normalized(values: Matrix) -> Matrix:
    """Give every sample the mean distribution (Bolstad et al. 2003), as limma's normalizeQuantiles does.

    Ties get the value at their mean rank. A sample with missing cells is stretched over the whole range of ranks.
    """
    return with_distribution(values, mean_distribution(values))


def mean_distribution(values: Matrix) -> Vector:
    ranks = np.linspace(0, 1, len(values))
    samples = [column[~np.isnan(column)] for column in values.T]
    stretched = (np.interp(ranks, np.linspace(0, 1, len(sample)), np.sort(sample)) for sample in samples if len(sample))
    return sum(stretched, np.zeros(len(values))) / max(1, sum(len(sample) > 0 for sample in samples))


def with_distribution(values: Matrix, target: Vector) -> Matrix:
    ranks, normalized = np.linspace(0, 1, len(target)), np.full(values.shape, np.nan, order="F")
    for position, column in enumerate(values.T):
        present = ~np.isnan(column)
        normalized[present, position] = np.interp(_relative_ranks(column[present]), ranks, target)
    return normalized


def _relative_ranks(sample: Vector) -> Vector:
    _, run, sizes = np.unique(sample, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - (sizes + 1) / 2)[run] / max(1, len(sample) - 1)
