"""The ROC curve of one class against the rest, and the area under it."""

import numpy as np

from analytics.evaluate.intervals import Bootstrap, Estimate
from analytics.figures.roc import RocCurve
from analytics.table import Indices, Mask, Matrix, Vector

# For the interval and for drawing. The area itself is exact.
MOST_STEPS = 300


def roc_of(is_positive: Mask, scores: Vector, called: int, bootstrap: Bootstrap) -> tuple[RocCurve, Estimate]:
    """Both sides must occur. The curve starts out at the threshold that calls `called` objects positive."""
    thresholds, ranks = np.unique(scores, return_inverse=True)
    positives, negatives = (np.bincount(ranks[side], minlength=len(thresholds)) for side in (is_positive, ~is_positive))
    hits, false_alarms = (side[::-1].cumsum()[::-1] for side in (positives, negatives))
    start = int(np.abs(hits + false_alarms - called).argmin())
    kept = np.union1d(_evenly_along(2 - hits / hits[0] - false_alarms / false_alarms[0]), [start])
    curve = RocCurve(thresholds[kept], hits[kept], false_alarms[kept], int(np.searchsorted(kept, start)))

    steps = np.searchsorted(kept, ranks, side="right") - 1
    drawn = np.split(bootstrap.counts(steps + len(kept) * ~is_positive, 2 * len(kept)), 2, axis=1)
    # Half an imaginary object on each side, which scores either below or above all real ones.
    ends = bootstrap.imagined(0.25, 4).T
    resampled = _area(np.column_stack([ends[0], drawn[0], ends[1]]), np.column_stack([ends[2], drawn[1], ends[3]]))
    return curve, Estimate.of(_area(positives, negatives), resampled)


def _evenly_along(way: Vector) -> Indices:
    """Places on the curve, given how far along it each is. Both ends of a long stride are kept."""
    if len(way) <= MOST_STEPS:
        return np.arange(len(way))
    after = np.searchsorted(way, np.linspace(0, way[-1], MOST_STEPS // 2))
    return np.union1d(after, np.maximum(after - 1, 0))


def _area(positives: Matrix | Indices, negatives: Matrix | Indices) -> Vector:
    """From counts by rising score, along the last axis. A tie counts half."""
    beaten = negatives.cumsum(axis=-1) - negatives / 2
    return (positives * beaten).sum(axis=-1) / positives.sum(axis=-1) / negatives.sum(axis=-1)
