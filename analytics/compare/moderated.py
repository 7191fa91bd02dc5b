"""The moderated t-test (Smyth 2004), as limma's lmFit and eBayes(trend = TRUE)."""

import numpy as np

from analytics.compare.plain import Test
from analytics.linear_model import parts_by_gaps
from analytics.normalize.scaling import row_means
from analytics.table import Matrix, Vector

# A variance of zero has no logarithm, so none counts for less than this share of the median.
LEAST_VARIANCE = 1e-5


def moderated_test(values: Matrix, design: Matrix) -> Test:
    """Tests the design's last term."""
    effect, unscaled_error = np.full((2, len(values)), np.nan)
    variance, freedom = np.zeros((2, len(values)))
    for part in parts_by_gaps(values, design):
        inverse = np.linalg.pinv(part.design)
        coefficients = part.values @ inverse.T
        residuals = part.values - coefficients @ part.design.T
        freedom[part.genes] = left = len(part.design) - len(part.terms)
        variance[part.genes] = np.einsum("ij,ij->i", residuals, residuals) / left if left else 0
        if design.shape[1] - 1 in part.terms:
            effect[part.genes], unscaled_error[part.genes] = coefficients[:, -1], np.linalg.norm(inverse[-1])
    if not freedom.any():
        return Test(effect, np.full(len(values), np.nan), freedom)
    prior, prior_freedom = _prior(variance, freedom, row_means(values))
    if np.isfinite(prior_freedom):
        prior = (freedom * variance + prior_freedom * prior) / np.maximum(freedom + prior_freedom, 1e-300)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = effect / unscaled_error / np.sqrt(prior)
    return Test(effect, np.where(np.isfinite(t), t, np.nan), np.minimum(freedom + prior_freedom, freedom.sum()))


def _prior(variance: Vector, freedom: Vector, level: Vector) -> tuple[Vector, float]:
    """The variance expected at each gene's level, and its weight: a scaled F distribution, fitted by moments."""
    from scipy.optimize import brentq  # slow to import
    from scipy.special import digamma, polygamma

    known = freedom > 0
    if known.sum() == 1:
        return variance, 0
    floored, halves = (
        np.maximum(variance[known], LEAST_VARIANCE * (np.median(variance[known]) or 1)),
        freedom[known] / 2,
    )
    logs = np.log(floored) - digamma(halves) + np.log(halves)
    terms = min(1 + sum(len(logs) >= enough for enough in (3, 6, 30)), len(np.unique(level[known])))
    basis = _natural_spline(level, np.quantile(level[known], np.linspace(0, 1, terms)))
    weights, _, rank, _ = np.linalg.lstsq(basis[known], logs)
    trend = basis @ weights
    distinct, counts = np.unique(halves, return_counts=True)
    excess = ((logs - trend[known]) ** 2).sum() / (len(logs) - rank) - polygamma(1, distinct) @ counts / len(logs)
    if excess <= 0:
        return np.exp(trend) if terms > 1 else np.full(len(level), floored.mean()), np.inf
    half = np.exp(brentq(lambda log_half: np.log(polygamma(1, np.exp(log_half)) / excess), -30, 60, xtol=1e-13))
    return np.exp(trend + digamma(half) - np.log(half)), 2 * half


def _natural_spline(x: Vector, knots: Vector) -> Matrix:
    """A basis of the curves that are cubic between the knots and straight beyond them."""
    knots = np.unique(knots)
    if len(knots) == 1:
        return np.ones((len(x), 1))
    x, knots = (x - knots[0]) / np.ptp(knots), (knots - knots[0]) / np.ptp(knots)
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (1 - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, bends[:, :-1] - bends[:, -1:]])
