from importlib import import_module

from analytics.cluster.clustering import Clustering
from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.objects import Objects
from analytics.phrases import listed
from analytics.recipe.cluster import Cluster


def cluster_objects(objects: Objects, options: Cluster, *, seed: int, journal: Journal) -> Clustering:
    if (flat := without_distance(objects.points, options.metric)).any():
        raise InputError(
            f"There is no {options.metric} distance to {listed(objects.ids.filter(flat).to_list())}, whose values do "
            "not vary. Leave such samples out (read.ignore_columns), or choose another distance (cluster.distance)."
        )
    method = import_module(f"analytics.cluster.{options.method}")
    return method.cluster(objects.points, options, seed=seed, journal=journal)
