import numpy as np

from analytics.table import Vector


def benjamini_hochberg(p: Vector) -> Vector:
    """Adjusted p-values, as R's `p.adjust(p, "BH")`: a NaN stays one, and does not count as a test."""
    tests = np.count_nonzero(~np.isnan(p))
    falling = np.argsort(p)[:tests][::-1]
    adjusted = np.full(len(p), np.nan)
    adjusted[falling] = np.minimum.accumulate(p[falling] * (tests / np.arange(tests, 0, -1)))
    return adjusted
