"""Each cluster's size, most typical members and profile."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.explain.known_classes import Agreement
from analytics.figures.blocks import Block, Column, Heading, Listing, Section, Text
from analytics.figures.display import display_names
from analytics.figures.palette import MOST_DRAWN
from analytics.figures.stored import Views
from analytics.objects import Objects
from analytics.phrases import quoted
from analytics.sections.behaviour import Behaviour
from analytics.sections.profiles import Profiles
from analytics.table import Indices, Vector

TYPICAL_MEMBERS = 8
# Beside the words for a profile, long IDs would crowd the table.
MOST_LETTERS_OF_MEMBERS = 60
LARGEST_CROSS_TABLE = 40


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    objects, clustering, widths = analysis.objects, analysis.clustering, analysis.silhouettes
    if objects is None or clustering is None or widths is None:
        return
    hint = "A silhouette near 1 means that a cluster stands apart, and one near 0 that it blends into its neighbours."
    if len(clustering.sizes) > MOST_DRAWN:
        hint += f" The {MOST_DRAWN} largest are shown; clusters.tsv has all."
    labels, numbers = clustering.labels, shown_clusters(clustering.labels)
    behaviour = Behaviour(analysis, objects, labels, numbers) if analysis.recipe.objects == "genes" else None
    in_words = behaviour.columns() if behaviour else {}
    blocks: list[Block] = [Text(hint), _sizes(objects, labels, widths, analysis.object_noun, in_words)]
    if analysis.survey and not analysis.survey.has_clusters:
        blocks.insert(0, Text(analysis.survey.verdict(analysis.object_noun), "caution"))
    if analysis.agreement:
        blocks += _known_classes(analysis.agreement, analysis.recipe.label or "")
    if analysis.reading.table.kind != "distances":
        blocks += Profiles(analysis, objects, labels, numbers, behaviour).blocks()
    yield Section("clusters", "Clusters", blocks)


def shown_clusters(labels: Indices) -> range:
    return range(1, min(int(labels.max()), MOST_DRAWN) + 1)


def _sizes(objects: Objects, labels: Indices, widths: Vector, noun: str, in_words: dict[str, list[str]]) -> Listing:
    names, largest = display_names(objects.annotation), np.count_nonzero(labels == 1)
    rows: list[list[str | int]] = []
    for number in shown_clusters(labels):
        members = np.flatnonzero(labels == number)
        typical = names[members[np.argsort(-widths[members], kind="stable")[:TYPICAL_MEMBERS]]].tolist()
        while in_words and len(typical) > 1 and len(", ".join(typical)) > MOST_LETTERS_OF_MEMBERS:
            typical.pop()
        silhouette = "–" if np.isnan(mean := widths[members].mean()) else f"{mean:z.2f}"
        sizes = f"{len(members):,}", round(100 * len(members) / largest)
        rows.append([number, *sizes, silhouette, *(it[number - 1] for it in in_words.values()), ", ".join(typical)])
    numbers: list[Column] = [(noun.capitalize(), "number"), ("Size", "bar"), ("Silhouette", "number")]
    words: list[Column] = [(title, "text") for title in in_words]
    columns: list[Column] = [("Cluster", "cluster"), *numbers, *words, ("Most typical members", "detail")]
    return Listing("Cluster sizes", columns, rows, selects=True)


def _known_classes(agreement: Agreement, label: str) -> Iterator[Block]:
    yield Heading(f"Clusters and {quoted(label)}")
    scores = (
        f"The adjusted Rand index is {agreement.ari:.2f} and the normalized mutual information {agreement.nmi:.2f}."
    )
    yield Text(scores, "finding")
    yield Text("Both are 1 when the clusters are exactly the known classes, and near 0 when they are unrelated.")
    if len(table := agreement.table) > len(agreement.classes):
        yield Text(
            "With more clusters than classes they stay low, however pure each cluster is. Here "
            f"{table.max(axis=1).sum():,} of {table.sum():,} are of the commonest class in their cluster."
        )
    if max(agreement.table.shape) <= LARGEST_CROSS_TABLE:
        rows: list[list[str | int]] = [
            [number, *(f"{count:,}" if count else "·" for count in row)]
            for number, row in enumerate(agreement.table, 1)
        ]
        yield Listing(
            "Clusters by class", [("Cluster", "cluster"), *((it, "number") for it in agreement.classes)], rows
        )
