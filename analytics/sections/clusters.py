"""Each cluster's size, most typical members and profile."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.explain.known_classes import Agreement
from analytics.figures.blocks import Block, Figure, Folded, Heading, Listing, Section, Text
from analytics.figures.chart import Axis, Chart, Line, Panel
from analytics.figures.display import display_names
from analytics.figures.genes import Members
from analytics.figures.palette import MOST_DRAWN
from analytics.figures.stored import Views
from analytics.figures.variants import Variants
from analytics.objects import Objects
from analytics.phrases import counted, quoted
from analytics.table import Indices, Matrix, Vector
from analytics.threads import in_order, spans

MOST_SAMPLES = 500
TELLING_GENES = 30
TYPICAL_MEMBERS = 8
PROFILES_PER_CHART = 12
LARGEST_CROSS_TABLE = 40


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    objects, clustering, widths = analysis.objects, analysis.clustering, analysis.silhouettes
    if objects is None or clustering is None or widths is None:
        return
    hint = "A silhouette near 1 means that a cluster stands apart, and one near 0 that it blends into its neighbours."
    if len(clustering.sizes) > MOST_DRAWN:
        hint += f" The {MOST_DRAWN} largest are shown; clusters.tsv has all."
    blocks: list[Block] = [Text(hint), _sizes(objects, clustering.labels, widths, analysis.object_noun)]
    if analysis.survey and not analysis.survey.has_clusters:
        blocks.insert(0, Text(analysis.survey.verdict(analysis.object_noun), "caution"))
    if analysis.agreement:
        blocks += _known_classes(analysis.agreement, analysis.recipe.label or "")
    if analysis.reading.table.kind != "distances":
        blocks += _profiles(analysis, objects, clustering.labels)
    yield Section("clusters", "Clusters", blocks)


def shown_clusters(labels: Indices) -> range:
    return range(1, min(labels.max(), MOST_DRAWN) + 1)


def _sizes(objects: Objects, labels: Indices, widths: Vector, noun: str) -> Listing:
    names, largest, rows = display_names(objects.annotation), np.count_nonzero(labels == 1), []
    for number in shown_clusters(labels):
        members = np.flatnonzero(labels == number)
        typical = names[members[np.argsort(-widths[members], kind="stable")[:TYPICAL_MEMBERS]]]
        silhouette = "–" if np.isnan(mean := widths[members].mean()) else f"{mean:z.2f}"
        rows.append((number, f"{len(members):,}", round(100 * len(members) / largest), silhouette, ", ".join(typical)))
    return Listing(
        "Cluster sizes",
        [
            ("Cluster", "cluster"),
            (noun.capitalize(), "number"),
            ("Size", "bar"),
            ("Silhouette", "number"),
            ("Most typical members", "detail"),
        ],
        rows,
    )


def _known_classes(agreement: Agreement, label: str) -> Iterator[Block]:
    yield Heading(f"Clusters and {quoted(label)}")
    scores = (
        f"The adjusted Rand index is {agreement.ari:.2f} and the normalized mutual information {agreement.nmi:.2f}."
    )
    yield Text(scores, "finding")
    yield Text("Both are 1 when the clusters are exactly the known classes, and near 0 when they are unrelated.")
    if max(agreement.table.shape) <= LARGEST_CROSS_TABLE:
        rows: list[list[str | int]] = [
            [number, *(f"{count:,}" if count else "·" for count in row)]
            for number, row in enumerate(agreement.table, 1)
        ]
        yield Listing(
            "Clusters by class", [("Cluster", "cluster"), *((it, "number") for it in agreement.classes)], rows
        )


def _profiles(analysis: Analysis, objects: Objects, labels: Indices) -> Iterator[Block]:
    of_genes, noun = analysis.recipe.objects == "genes", analysis.object_noun
    shown = _profile_attributes(objects.points, labels, of_genes)
    across = Axis.named(display_names(objects.attributes)[shown].tolist())

    def profile(number: int) -> Panel:
        members = np.sort(objects.points[np.ix_(np.flatnonzero(labels == number), shown)].T, axis=1)
        low, high = members[:, np.round(np.array([0.1, 0.9]) * (members.shape[1] - 1)).astype(int)].T
        line = Line(np.arange(len(shown)), members.mean(axis=1), number, low=low, high=high, dots=len(shown) <= 70)
        return Panel(across, Axis(), [line], f"Cluster {number}: {counted(members.shape[1], noun[:-1])}")

    panels = list(in_order(profile, shown_clusters(labels)))
    pages = spans(len(panels), PROFILES_PER_CHART)
    charts = [Chart("Cluster profiles", panels[page], height=70, stacked=True) for page in pages]
    attributes = analysis.attribute_noun + ("" if of_genes else " that tell the clusters apart best")
    yield Heading("Cluster profiles")
    yield Text(f"The line is each cluster’s mean across the {attributes}; the band holds the middle 80% of its {noun}.")
    names = [f"{page.start + 1} to {page.stop}" for page in pages]
    yield Figure("profiles", "Line plots of each cluster’s profile", Variants("Clusters", names, charts))
    if of_genes:
        figure = Figure("members", "Line plots of one cluster’s members", Members())
        yield Folded("Each member’s own line", [figure])


def _profile_attributes(points: Matrix, labels: Indices, of_genes: bool) -> Indices:
    """Every sample in its order; of thousands of genes, those that tell the clusters apart best."""
    most = MOST_SAMPLES if of_genes else TELLING_GENES
    if points.shape[1] <= most:
        return np.arange(points.shape[1])
    means = cluster_means(points, labels)
    spread = means.var(axis=0) if len(means) > 1 else points.var(axis=0)
    chosen = np.sort(np.argsort(-spread, kind="stable")[:most])
    return chosen if of_genes else chosen[np.argsort(means[:, chosen].argmax(axis=0), kind="stable")]
