"""The first look at a result: each cluster's profile, and the objects on their first principal components."""

from typing import Any

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.objects import Objects
from analytics.reduce.pca import principal_components
from analytics.table import Indices, Matrix

MOST_PROFILES = 200
MOST_PROFILE_POINTS = 500
TELLING_GENES = 30
MEMBERS_SHOWN = 12
SYMBOL_COLUMNS = ("symbol", "gene_symbol", "gene symbol", "gene_name", "gene name", "genename", "pr_gene_symbol")


def overview(analysis: Analysis) -> dict[str, Any]:
    objects = analysis.objects
    if objects is None:
        return {}
    figures: dict[str, Any] = {"objects": analysis.recipe.objects}
    if len(objects.points) > 1:
        figures["pca"] = _scatter(analysis, objects)
    if analysis.clustering and analysis.silhouettes is not None:
        labels = analysis.clustering.labels
        shown = _profile_attributes(objects.points, labels, analysis.recipe.objects)
        names = display_names(objects.annotation)
        figures["attributes"] = display_names(objects.attributes)[shown].tolist()
        figures["all_attributes"] = len(shown) == len(objects.attributes)
        figures["clusters"] = [
            _cluster(
                number,
                objects.points[labels == number][:, shown],
                analysis.silhouettes[labels == number],
                names[labels == number],
            )
            for number in range(1, min(labels.max(), MOST_PROFILES) + 1)
        ]
    return figures


def display_names(annotation: pl.DataFrame) -> np.ndarray:
    """Symbols where the table has them, else IDs."""
    ids = annotation.to_series()
    symbols = next((column for column in annotation if column.name.lower() in SYMBOL_COLUMNS), ids)
    return symbols.fill_null(ids).to_numpy()


def rounded(values: np.ndarray) -> Any:
    """Four digits of the largest value are more than a screen shows, and a quarter of the bytes."""
    largest = np.abs(values).max(initial=0) or 1
    return np.round(values, 3 - int(np.floor(np.log10(largest)))).tolist()


def _scatter(analysis: Analysis, objects: Objects) -> dict[str, Any]:
    count, attributes = objects.points.shape
    pca = analysis.embeddings.get("pca") or principal_components(objects.points, min(2, count - 1, attributes))
    axes = [*pca.coordinates.T[:2], np.zeros(count)]
    return {
        "x": rounded(axes[0]),
        "y": rounded(axes[1]),
        "explained": pca.facts["explained"][:2],
        "names": display_names(objects.annotation).tolist(),
        "clusters": analysis.clustering.labels.tolist() if analysis.clustering else None,
    }


def _profile_attributes(points: Matrix, labels: Indices, objects: str) -> Indices:
    """Every sample in its order; of thousands of genes, those that tell the clusters apart best."""
    most = MOST_PROFILE_POINTS if objects == "genes" else TELLING_GENES
    if points.shape[1] <= most:
        return np.arange(points.shape[1])
    means = cluster_means(points, labels)
    spread = means.var(axis=0) if len(means) > 1 else points.var(axis=0)
    chosen = np.sort(np.argsort(-spread, kind="stable")[:most])
    return chosen if objects == "genes" else chosen[np.argsort(means[:, chosen].argmax(axis=0), kind="stable")]


def _cluster(number: int, members: Matrix, widths: np.ndarray, names: np.ndarray) -> dict[str, Any]:
    low, high = np.quantile(members, [0.1, 0.9], axis=0)
    return {
        "number": number,
        "size": len(members),
        "silhouette": None if np.isnan(widths).any() else float(widths.mean()),
        "typical": names[np.argsort(-widths, kind="stable")[:MEMBERS_SHOWN]].tolist(),
        "mean": rounded(members.mean(axis=0)),
        "low": rounded(low),
        "high": rounded(high),
    }
