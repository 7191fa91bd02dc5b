"""Whether a table has clusters at all."""

from itertools import islice
from typing import Literal

import numpy as np

from analytics.cluster.curves import Curves, curves_of
from analytics.cluster.noise import are_centred, shuffles
from analytics.cluster.scan import QUICK, WIDE, Scan, sampled_rows
from analytics.engine.space import in_space
from analytics.recipe.cluster import Hierarchical
from analytics.table import Mask, Matrix, Vector

# `gradual` is no clusters, but attributes that vary together; `unsure` is the same among too few objects to tell.
# `extremes` is clusters that skewed noise would form as well.
type Structure = Literal["clear", "weak", "extremes", "unsure", "gradual", "noise"]
WITHOUT_CLUSTERS = ("gradual", "noise")

LEAST_EXCESS = 0.05
LEAST_TIGHTENING = 0.02
# Under these counts, real groups often fail to beat the Gaussians, and the boxes.
FEW_OBJECTS, FEW_FOR_BOXES = 20, 50
SHUFFLES = 12
SHUFFLED_CELLS = 20_000
# Skewed noise seldom gives a silhouette this far above the Gaussians'.
MOST_EXCESS_BY_SKEW = 0.25


def structure_of(scan: Scan, values: Matrix | None, seed: int) -> Structure:
    """`values` are the objects' own, before any principal components; a distance matrix has none."""
    # Silhouettes alone take an even spread, or a few outliers, for clusters. Neither is tighter than both noises.
    tighter = _tighter(scan.table, scan.boxes, 3) & _tighter(scan.table, scan.gaussians, 0)
    # Near 1 there is no room left for the full excess.
    least = np.minimum(LEAST_EXCESS, np.maximum((1 - scan.noise_silhouette) / 4, 0.001))
    is_clear = (tighter & (scan.excess > np.maximum(least, 3 * scan.noise_deviation))).any()
    unlike_gaussian = _tighter(scan.table, scan.gaussians, 4)
    if is_clear or (tighter & unlike_gaussian).any():
        if values is not None and _skew_would_do(scan, values, np.random.default_rng(seed)):
            return "extremes"
        return "clear" if is_clear else "weak"
    if values is None or not _vary_together(values, np.random.default_rng(seed)):
        return "noise"
    return "unsure" if scan.objects < (FEW_FOR_BOXES if unlike_gaussian.any() else FEW_OBJECTS) else "gradual"


def _tighter(table: Curves, noise: Curves, deviations: float) -> Mask:
    """For each k, whether clustering removes more of the table's spread than of the noise's."""

    def removed(spread: Matrix | Vector) -> Matrix | Vector:
        return np.log(spread[..., :1] / spread)

    by_chance = removed(noise.spread)
    margin = np.maximum(LEAST_TIGHTENING, deviations * by_chance.std(axis=0, ddof=1))
    return removed(table.spread) > by_chance.mean(axis=0) + margin


def _skew_would_do(scan: Scan, values: Matrix, random: np.random.Generator) -> bool:
    """Centred profiles of skewed noise, such as low counts, gather by the attribute that happens to be their extreme.

    They gather just as well when each object's values are dealt out to the attributes at random. So do genes that are
    truly high in one sample each, and nothing in the table tells the two apart.
    """
    if values.shape[1] > WIDE or scan.excess[1:].max() > MOST_EXCESS_BY_SKEW:
        return False
    sample = values[sampled_rows(len(values), QUICK.objects, random)]
    # On principal components, an object can have a correlation though its own values are flat.
    if len(sample := sample[np.ptp(sample, axis=1) > 0]) < FEW_FOR_BOXES:
        return False
    sample = in_space(sample, scan.options.metric)[0]
    if not are_centred(sample) or _vary_together(sample, random):
        return False
    tables = [sample, *(random.permuted(sample, axis=1) for _ in range(SHUFFLES))]
    own, *dealt = (curves_of(it, Hierarchical(method="hierarchical"), len(scan.ks), random) for it in tables)
    return not _tighter(own, Curves(*np.stack(dealt, axis=1)), 4).any()


def _vary_together(values: Matrix, random: np.random.Generator) -> bool:
    """Parallel analysis (Horn 1965): is the first principal component larger than in the shuffled table?"""
    rows = sampled_rows(len(values), QUICK.objects, random)
    sample = values[np.ix_(rows, sampled_rows(values.shape[1], SHUFFLED_CELLS // len(rows), random))]
    by_chance = [_first_component(it) for it in islice(shuffles(sample, random), SHUFFLES)]
    return bool(_first_component(sample) > np.mean(by_chance) + max(4 * np.std(by_chance), np.mean(by_chance) / 10))


def _first_component(points: Matrix) -> float:
    """Every attribute counts the same, and then every object, so that a few noisy ones make no component."""
    centred = points - points.mean(axis=0)
    for axis in (0, 1):
        lengths = np.linalg.norm(centred, axis=axis, keepdims=True)
        centred = centred / np.where(lengths > 0, lengths, 1)
    return float(
        np.linalg.eigvalsh(centred.T @ centred if len(centred) > centred.shape[1] else centred @ centred.T)[-1]
    )
