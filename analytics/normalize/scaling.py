import numpy as np

from analytics.recipe.normalize import Scaling
from analytics.table import Mask, Matrix, Vector

# Rounding in an earlier step can leave a constant row this uneven, relative to its size.
ROUNDING = 1e-14
# Between these sizes, squares and their sums neither vanish nor overflow.
SMALLEST, LARGEST = 1e-100, 1e100
CENTRING = ("center", "zscore", "standardize")


def scaled_rows(values: Matrix, scaling: Scaling) -> tuple[Matrix, Mask]:
    """Scale each row, skipping missing cells. Also says which rows cannot be scaled; those become zeros."""
    if scaling == "none":
        return values, np.zeros(len(values), dtype=bool)
    if scaling == "center":
        return values - row_means(values)[:, None], np.zeros(len(values), dtype=bool)
    peaks = row_peaks(values)
    if (extreme := (peaks > LARGEST) | ((peaks > 0) & (peaks < SMALLEST))).any():
        # The remaining scalings give the same for any multiple of a row.
        values = values / np.where(extreme, peaks, 1)[:, None]
    divisors = _row_sizes(values, scaling)
    if scaling in CENTRING:
        values = values - row_means(values)[:, None]
    unscalable = ~(divisors > 0)
    scaled = values / np.where(unscalable, 1, divisors)[:, None]
    scaled[unscalable] = np.where(np.isnan(scaled[unscalable]), np.nan, 0)
    return scaled, unscalable & ~np.isnan(peaks)


def scaled_like(known: Matrix, values: Matrix, scaling: Scaling) -> Matrix:
    """Scale each row of `values` by the mean and size of that row of `known`. One that has no size becomes zeros."""
    if scaling in CENTRING:
        values = values - row_means(known)[:, None]
    if scaling in ("none", "center"):
        return values
    divisors = _row_sizes(known, scaling)
    return values / np.where(divisors > 0, divisors, np.inf)[:, None]


def _row_sizes(values: Matrix, scaling: Scaling) -> Vector:
    if scaling in CENTRING:
        return np.where(constant_rows(values), 0, np.sqrt(row_variances(values, ddof=1 if scaling == "zscore" else 0)))
    if scaling == "max":
        return np.fmax.reduce(values, axis=1) / 100
    if scaling == "l2":
        return np.sqrt(np.nansum(values**2, axis=1))
    return np.nansum(np.abs(values), axis=1)


def row_peaks(values: Matrix) -> Vector:
    """Each row's largest absolute value; NaN for a row with no values."""
    return np.fmax(np.fmax.reduce(values, axis=1), -np.fmin.reduce(values, axis=1))


def constant_rows(values: Matrix) -> Mask:
    lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    return ~(highest - lowest > ROUNDING * np.abs(highest))


def row_means(values: Matrix) -> Vector:
    """NaN for a row with no values, without the warning and the copy that numpy's nanmean makes."""
    present = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return values.sum(axis=1, where=present) / present.sum(axis=1)


def row_variances(values: Matrix, *, ddof: int = 1) -> Vector:
    present = ~np.isnan(values)
    squares = values - row_means(values)[:, None]
    with np.errstate(over="ignore"):
        squares *= squares
        return squares.sum(axis=1, where=present) / np.maximum(present.sum(axis=1) - ddof, 1)
