from importlib import import_module
from pathlib import Path

import polars as pl

from analytics.cluster.clustering import Clustering
from analytics.cluster.hierarchical import cut_into
from analytics.distance import without_distance
from analytics.errors import InputError
from analytics.journal import Journal
from analytics.objects import Objects
from analytics.phrases import listed
from analytics.recipe.cluster import Cluster, ClusterOptions
from analytics.reduce.pca import on_components
from analytics.table import Matrix


def clustering_space(objects: Objects, options: Cluster, journal: Journal) -> Objects:
    if options.components is None or len(objects.points) == 1:
        return objects
    scores = on_components(objects.points, options.components, "The clustering", journal)
    names = pl.DataFrame({"component": [f"PC{number}" for number in range(1, scores.shape[1] + 1)]})
    return Objects(scores, objects.annotation, names)


def cluster_objects(objects: Objects, options: Cluster, *, seed: int, journal: Journal) -> Clustering:
    """k must be a number by now."""
    refuse_without_distance(objects, options)
    return run_method(objects.points, options, seed=seed, journal=journal)


def run_method(points: Matrix, options: ClusterOptions, *, seed: int, journal: Journal) -> Clustering:
    method = import_module(f"analytics.cluster.{options.method}")
    return method.cluster(points, options, seed=seed, journal=journal)


def cut_earlier_tree(tree_file: Path, objects: Objects, options: Cluster) -> Clustering | None:
    """None if the tree is of no use: its job may have been deleted, or run by a version that read other objects."""
    try:
        tree = pl.read_csv(tree_file.read_bytes(), separator="\t", schema_overrides={"height": pl.Float64})
    except FileNotFoundError:
        return None
    if options.method != "hierarchical" or len(tree) != len(objects.points) - 1:
        return None
    return cut_into(tree.drop("step").to_numpy().astype(float), options.count)


def refuse_without_distance(objects: Objects, options: Cluster) -> None:
    if (flat := without_distance(objects.points, options.metric)).any():
        raise InputError(
            f"There is no {options.metric} distance to {listed(objects.ids.filter(flat).to_list())}, whose values do "
            "not vary. Leave such samples out (read.ignore_columns), or choose another distance (cluster.distance)."
        )
