"""Keeps the analysed table for the heatmap, the search and the genes' profiles."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster import hierarchical
from analytics.figures.blocks import Explorer, Figure, Section
from analytics.figures.genes import GeneProfile
from analytics.figures.grid import ATTRIBUTES, GRID, OBJECTS, Cloud, Colouring, Dendrogram, Grid, Side
from analytics.figures.heatmap import Heatmap, largest_k
from analytics.figures.stored import Views
from analytics.journal import Journal
from analytics.normalize.scaling import constant_rows
from analytics.objects import Objects
from analytics.recipe.cluster import Hierarchical
from analytics.reduce.pca import principal_components
from analytics.sections.clouds import UNASSIGNED_NAME, cloud_of, object_cloud
from analytics.table import Indices, Matrix, Vector
from analytics.threads import for_each, spans
from analytics.time_course import time_course_of

MOST_TRACKS, MOST_QUANTITIES = 6, 1
# The side that was not clustered gets a tree for the eye alone, so it must cost little.
MOST_IN_PLAIN_TREE = 3000
MOST_COORDINATES = 2000


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    if (objects := analysis.objects) is None:
        return
    of_genes, given = analysis.recipe.objects == "genes", analysis.reading.table.kind == "distances"
    table = objects.points if of_genes else objects.points.T
    grouped = _grouped_side(analysis, objects, object_cloud(analysis, views))
    views.keep(ATTRIBUTES, attributes := cloud_of(objects.attributes, None))
    if given:
        other = Side(grouped.noun, OBJECTS, grouped.order, [], grouped.dendrogram)
    else:
        other = _other_side(analysis, objects, attributes)
    if of_genes and (course := time_course_of(objects.attributes)):
        other = replace(other, in_time=np.argsort(course.times, kind="stable"))
    genes, samples = (grouped, other) if of_genes else (other, grouped)
    unit = "Distance" if given else _unit(analysis)
    views.keep(GRID, Grid(*_standardized(table, genes.order), _limits(table), unit, genes, samples, relative=not given))
    figures = [Figure("heatmap", f"Heatmap of the {genes.noun} by the {samples.noun}", Heatmap())]
    figures += [] if given else [Figure("gene", "Line plot of the chosen gene", GeneProfile())]
    yield Section("explore", "Explore", [Explorer(figures, grouped.noun, of_genes, grouped.k, largest_k(grouped))])


def _grouped_side(analysis: Analysis, objects: Objects, cloud: Cloud) -> Side:
    clustering, dendrogram = analysis.clustering, None
    if clustering and clustering.tree is not None and len(clustering.tree):
        order, dendrogram = dendrogram_of(clustering.tree)
    else:
        # Within a cluster, along the direction of most variance: neighbours are then alike enough to be averaged.
        along = principal_components(objects.points, 1).coordinates[:, 0] if len(objects.points) > 1 else np.zeros(1)
        order = np.lexsort([along, np.where(clustering.labels, clustering.labels, np.inf)] if clustering else [along])
    k = len(clustering.sizes) if clustering else 0
    return Side(analysis.object_noun, OBJECTS, order, _tracks(cloud), dendrogram, grouped=True, k=k)


def _other_side(analysis: Analysis, objects: Objects, cloud: Cloud) -> Side:
    points, tracks = objects.points, _tracks(cloud)
    if len(points) > MOST_COORDINATES:
        points = points[np.sort(np.random.default_rng(0).permutation(len(points))[:MOST_COORDINATES])]
    points = np.ascontiguousarray(points.T)
    if analysis.recipe.objects == "samples":
        points = _standardized(points, np.arange(len(points)))[0].astype(float)
    if len(points) < 3:
        return Side(analysis.attribute_noun, ATTRIBUTES, np.arange(len(points)), tracks)
    if len(points) > MOST_IN_PLAIN_TREE:
        order = np.argsort(principal_components(points, 1).coordinates[:, 0], kind="stable")
        return Side(analysis.attribute_noun, ATTRIBUTES, order, tracks)
    tree = hierarchical.cluster(points, Hierarchical(method="hierarchical", k=1), seed=0, journal=Journal()).tree
    assert tree is not None
    order, dendrogram = dendrogram_of(tree)
    return Side(analysis.attribute_noun, ATTRIBUTES, order, tracks, dendrogram)


def _tracks(cloud: Cloud) -> list[Colouring]:
    """The clusters first, then groups, and a quantity or two. A column that only names each member says nothing."""
    clusters = [it for it in cloud.colourings if it.unclassed == UNASSIGNED_NAME]
    others = [it for it in cloud.colourings if it.unclassed != UNASSIGNED_NAME]
    groups = [it for it in others if it.classes and len(it.classes) < len(cloud.ids)]
    return [*clusters, *groups, *[it for it in others if it.classes is None][:MOST_QUANTITIES]][:MOST_TRACKS]


def dendrogram_of(tree: Matrix) -> tuple[Indices, Dendrogram]:
    """The leaves in order, and where each merge is drawn. Loops, since a tree can be as deep as it has leaves."""
    leaves, branches = len(tree) + 1, tree[:, :2].astype(np.intp)
    sizes = np.concatenate([np.ones(leaves), tree[:, 3]]).astype(np.intp)
    pairs, widths, firsts = list(enumerate(branches.tolist(), leaves)), sizes.tolist(), [0] * len(sizes)
    for node, (left, right) in reversed(pairs):
        firsts[left], firsts[right] = firsts[node], firsts[node] + widths[left]
    middles = [first + 0.5 for first in firsts]
    for node, (left, right) in pairs:
        middles[node] = (middles[left] + middles[right]) / 2
    starts, places, heights = np.array(firsts), np.array(middles), np.concatenate([np.zeros(leaves), tree[:, 2]])
    left, right = branches.T
    spans = np.column_stack([starts[left], starts[right], starts[right] + sizes[right]])
    joints = np.column_stack([places[left], heights[left], places[right], heights[right], tree[:, 2]])
    return np.argsort(starts[:leaves]), Dendrogram(spans, joints)


def _standardized(table: Matrix, order: Indices) -> tuple[np.ndarray, Vector, Vector]:
    scores, means, deviations = np.empty(table.shape, np.float32), np.empty(len(table)), np.empty(len(table))

    def standardize(places: slice) -> None:
        rows = table[order[places]]
        flat = constant_rows(rows)
        means[places] = rows.mean(axis=1)
        rows -= means[places, None]
        deviations[places] = np.sqrt(np.einsum("ij,ij->i", rows, rows) / max(rows.shape[1] - 1, 1)) * ~flat
        scores[places] = rows / np.where(deviations[places] > 0, deviations[places], np.inf)[:, None]

    for_each(standardize, spans(len(table), 200_000 // table.shape[1] + 1))
    return scores, means, deviations


def _limits(table: Matrix) -> tuple[float, float]:
    """Even about zero where the values lie on both sides of it."""
    some = table[:: len(table) // 300 + 1]
    low, median, high = np.quantile(some, [0.01, 0.5, 0.99]).tolist()
    if low < 0 < high and abs(median) < (high - low) / 4:
        return -max(-low, high), max(-low, high)
    return (low, high) if high > low else (low, low + max(1, abs(low)))


def _unit(analysis: Analysis) -> str:
    options = analysis.recipe.normalize
    if options.scale_genes in ("zscore", "standardize"):
        return "z-score"
    unit = "Value" if options.unit == "none" else options.unit.upper()
    scaling = {"none": "", "center": ", centred"}.get(options.scale_genes, ", scaled")
    return f"{unit}{', log2' * options.log2}{scaling}"
