from importlib import import_module

import polars as pl

from analytics.cluster.clustering import Clustering
from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.objects import Objects
from analytics.phrases import listed
from analytics.recipe.cluster import Cluster
from analytics.reduce.pca import on_components


def clustering_space(objects: Objects, options: Cluster, journal: Journal) -> Objects:
    if options.components is None or len(objects.points) == 1:
        return objects
    scores = on_components(objects.points, options.components, "The clustering", journal)
    names = pl.DataFrame({"component": [f"PC{number}" for number in range(1, scores.shape[1] + 1)]})
    return Objects(scores, objects.annotation, names)


def cluster_objects(objects: Objects, options: Cluster, *, seed: int, journal: Journal) -> Clustering:
    """k must be a number by now."""
    refuse_without_distance(objects, options)
    method = import_module(f"analytics.cluster.{options.method}")
    return method.cluster(objects.points, options, seed=seed, journal=journal)


def refuse_without_distance(objects: Objects, options: Cluster) -> None:
    if (flat := without_distance(objects.points, options.metric)).any():
        raise InputError(
            f"There is no {options.metric} distance to {listed(objects.ids.filter(flat).to_list())}, whose values do "
            "not vary. Leave such samples out (read.ignore_columns), or choose another distance (cluster.distance)."
        )
