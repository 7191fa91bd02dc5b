"""The quality plots: library sizes, distributions, correlations and the samples' PCA."""

from typing import Any

import numpy as np

from analytics.analysis import Analysis
from analytics.figures.display import rounded
from analytics.figures.scatter import pca_scatter
from analytics.quality import LINEAR_KINDS, Quality, on_log_scale, with_gene_means
from analytics.reduce.pca import principal_components
from analytics.table import Indices, Matrix

MOST_SAMPLES = 400
MOST_VARIABLE = 2000
BOX = (0.05, 0.25, 0.5, 0.75, 0.95)


def quality_views(analysis: Analysis, quality: Quality) -> dict[str, Any]:
    raw = analysis.normalized.raw
    shown = np.linspace(0, len(raw.samples) - 1, min(len(raw.samples), MOST_SAMPLES)).round().astype(np.intp)
    common = {"names": raw.sample_ids.gather(shown).to_list(), "of": len(raw.samples)}
    linear = raw.kind in LINEAR_KINDS
    views: dict[str, Any] = {}
    if raw.kind != "measurements":
        before = on_log_scale(raw.values.T[shown].compress(quality.genes, axis=1).T, linear=linear)
        boxes = {"before": _boxes(before), "after": _boxes(quality.after[:, shown])}
        views["distributions"] = common | boxes | {"logged": linear}
    if linear:
        sizes = np.clip(analysis.normalized.library_sizes[shown], -1e300, 1e300).tolist()
        views["libraries"] = common | {"sizes": sizes, "outliers": quality.outliers[shown].tolist()}
    if quality.correlations is not None:
        views["correlations"] = common | {"values": quality.correlations[np.ix_(shown, shown)].round(3).tolist()}
    if len(raw.samples) > 2 and len(quality.after) > 1:
        pca = principal_components(_most_variable(quality.after, standardize=raw.kind == "measurements").T, 2)
        scatter = pca_scatter(pca, raw.samples, analysis.recipe.label)
        views["sample_pca"] = scatter | {"outliers": np.flatnonzero(quality.outliers).tolist()}
    return views


def _boxes(values: Matrix) -> list[list[float]]:
    """Sorting is quicker than selecting five quantiles, and it puts the missing cells last."""
    ordered = np.sort(values.T, axis=1)
    last: Indices = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    at = np.outer(last, BOX).round().astype(np.intp)
    return rounded(np.nan_to_num(np.take_along_axis(ordered, at, axis=1).T.astype(float)))


def _most_variable(values: Matrix, *, standardize: bool) -> Matrix:
    values = with_gene_means(values)
    variances = values.var(axis=1, dtype=float)
    chosen = np.argsort(-variances, kind="stable")[:MOST_VARIABLE]
    spreads = np.sqrt(variances[chosen, None]) if standardize else np.ones(1)
    return values[chosen] / np.where(spreads > 0, spreads, 1)
