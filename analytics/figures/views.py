from typing import Any

import numpy as np

from analytics.analysis import Analysis
from analytics.figures.clusters import cluster_profiles, cluster_rows
from analytics.figures.display import display_names, rounded
from analytics.objects import Objects
from analytics.reduce.pca import principal_components


def views_of(analysis: Analysis) -> dict[str, Any]:
    """The data of each figure that suits this analysis, by the figure's name."""
    objects, noun = analysis.objects, analysis.recipe.objects
    views: dict[str, Any] = {}
    if objects and len(objects.points) > 1:
        views["pca"] = _pca_scatter(analysis, objects)
    if objects and analysis.clustering and analysis.silhouettes is not None:
        views["clusters"] = cluster_rows(objects, analysis.clustering.labels, analysis.silhouettes, noun)
        views["profiles"] = cluster_profiles(objects, analysis.clustering.labels, noun)
    return views


def _pca_scatter(analysis: Analysis, objects: Objects) -> dict[str, Any]:
    count, attributes = objects.points.shape
    pca = analysis.embeddings.get("pca") or principal_components(objects.points, min(2, count - 1, attributes))
    x, y, *_ = (*pca.coordinates.T, np.zeros(count))
    return {
        "x": rounded(x),
        "y": rounded(y),
        "explained": pca.facts["explained"][:2],
        "names": list(display_names(objects.annotation)),
        "clusters": analysis.clustering.labels.tolist() if analysis.clustering else None,
    }
