"""Student's and Welch's t-tests, as R's t.test, on every row at once."""

from typing import NamedTuple

import numpy as np

from analytics.normalize.scaling import row_means, row_variances
from analytics.table import Matrix, Vector


class Test(NamedTuple):
    """`t` is NaN for a row that cannot be tested."""

    difference: Vector
    t: Vector
    freedom: Vector

    @property
    def p(self) -> Vector:
        from scipy.special import stdtr  # slow to import

        return 2 * stdtr(self.freedom, -np.abs(self.t))


def t_test(first: Matrix, second: Matrix, *, pooled: bool) -> Test:
    difference, error, freedom = difference_of_means(first, second, pooled=pooled)
    return Test(difference, difference / error, freedom)


def difference_of_means(first: Matrix, second: Matrix, *, pooled: bool) -> tuple[Vector, Vector, Vector]:
    """With its standard error, which is NaN for a row that cannot be tested, and that error's degrees of freedom."""
    sizes = np.array([np.count_nonzero(~np.isnan(group), axis=1) for group in (first, second)])
    means, variances = (np.array([measure(first), measure(second)]) for measure in (row_means, row_variances))
    with np.errstate(divide="ignore", invalid="ignore"):
        if pooled:
            freedom = sizes.sum(axis=0) - 2.0
            error = np.sqrt(((sizes - 1) * variances).sum(axis=0) / freedom * (1 / sizes).sum(axis=0))
        else:
            squares = variances / sizes
            error = np.sqrt(squares.sum(axis=0))
            freedom = 1 / ((squares / error**2) ** 2 / (sizes - 1)).sum(axis=0)
    # R refuses data that are constant but for rounding.
    testable = (error > 10 * np.finfo(float).eps * np.abs(means).max(axis=0)) & (freedom > 0)
    return means[0] - means[1], np.where(testable, error, np.nan), freedom
