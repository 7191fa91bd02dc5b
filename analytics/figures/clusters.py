"""Each cluster's size, most typical members and profile."""

from typing import Any

import numpy as np

from analytics.cluster.clustering import cluster_means
from analytics.figures.display import display_names, rounded
from analytics.objects import Objects
from analytics.table import Indices, Matrix, Vector

MOST_CLUSTERS = 200
MOST_SAMPLES = 500
TELLING_GENES = 30
TYPICAL_MEMBERS = 8


def cluster_rows(objects: Objects, labels: Indices, widths: Vector) -> dict[str, Any]:
    names, rows = display_names(objects.annotation), []
    for number in _shown_clusters(labels):
        members = np.flatnonzero(labels == number)
        typical = members[np.argsort(-widths[members], kind="stable")[:TYPICAL_MEMBERS]]
        silhouette = None if np.isnan(widths[members]).any() else float(widths[members].mean())
        rows.append({"number": number, "size": len(members), "silhouette": silhouette, "typical": list(names[typical])})
    return {"rows": rows}


def cluster_profiles(objects: Objects, labels: Indices, noun: str) -> dict[str, Any]:
    shown = _profile_attributes(objects.points, labels, noun)
    points, profiles = objects.points[:, shown], []
    for number in _shown_clusters(labels):
        members = points[labels == number]
        low, high = np.quantile(members, [0.1, 0.9], axis=0)
        mean, low, high = rounded(np.array([members.mean(axis=0), low, high]))
        profiles.append({"number": number, "size": len(members), "mean": mean, "low": low, "high": high})
    return {"attributes": list(display_names(objects.attributes)[shown]), "profiles": profiles}


def _shown_clusters(labels: Indices) -> range:
    return range(1, min(labels.max(), MOST_CLUSTERS) + 1)


def _profile_attributes(points: Matrix, labels: Indices, noun: str) -> Indices:
    """Every sample in its order; of thousands of genes, those that tell the clusters apart best."""
    most = MOST_SAMPLES if noun == "genes" else TELLING_GENES
    if points.shape[1] <= most:
        return np.arange(points.shape[1])
    means = cluster_means(points, labels)
    spread = means.var(axis=0) if len(means) > 1 else points.var(axis=0)
    chosen = np.sort(np.argsort(-spread, kind="stable")[:most])
    return chosen if noun == "genes" else chosen[np.argsort(means[:, chosen].argmax(axis=0), kind="stable")]
