from typing import Any

from analytics.analysis import Analysis
from analytics.figures.clusters import cluster_profiles, cluster_rows
from analytics.figures.quality import quality_views
from analytics.figures.scatter import pca_scatter
from analytics.objects import Objects
from analytics.reduce.pca import principal_components

LARGEST_CROSS_TABLE = 40


def views_of(analysis: Analysis) -> dict[str, Any]:
    """The data of each figure that suits this analysis, by the figure's name."""
    objects, clustering, agreement = analysis.objects, analysis.clustering, analysis.agreement
    has_coordinates = analysis.reading.table.kind != "distances"
    views = quality_views(analysis, analysis.quality) if analysis.quality else {}
    if objects and has_coordinates and len(objects.points) > 1:
        views["pca"] = _objects_on_components(analysis, objects)
    if objects and clustering and analysis.silhouettes is not None:
        views["clusters"] = cluster_rows(objects, clustering.labels, analysis.silhouettes)
        if has_coordinates:
            views["profiles"] = cluster_profiles(objects, clustering.labels, analysis.recipe.objects)
    if agreement and max(agreement.table.shape) <= LARGEST_CROSS_TABLE:
        views["classes"] = {"classes": agreement.classes, "table": agreement.table.tolist()}
    return views


def _objects_on_components(analysis: Analysis, objects: Objects) -> dict[str, Any]:
    count, attributes = objects.points.shape
    pca = analysis.embeddings.get("pca") or principal_components(objects.points, min(2, count - 1, attributes))
    clusters = analysis.clustering.labels.tolist() if analysis.clustering else None
    return pca_scatter(pca, objects.annotation, analysis.recipe.label) | {"clusters": clusters}
