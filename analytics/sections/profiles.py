"""Each cluster's mean across the other side of the table, as lines."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.figures.blocks import Block, Figure, Folded, Heading, Text
from analytics.figures.chart import Axis, Chart, Line, Panel
from analytics.figures.display import display_names
from analytics.figures.genes import MOST_DOTS, Members
from analytics.figures.variants import Variants
from analytics.objects import Objects
from analytics.phrases import counted
from analytics.sections.behaviour import Behaviour
from analytics.table import Indices, Matrix
from analytics.threads import in_order, spans

MOST_SAMPLES = 500
TELLING_GENES = 30
PROFILES_PER_CHART = 12
# Short profiles stand side by side, where their shapes show. Long ones need the page's width.
MOST_NAMES_SIDE_BY_SIDE = 24


class Profiles:
    """Only clusters of genes have a `behaviour`."""

    def __init__(
        self, analysis: Analysis, objects: Objects, labels: Indices, numbers: range, behaviour: Behaviour | None
    ) -> None:
        self._analysis, self._objects, self._labels, self._numbers = analysis, objects, labels, numbers
        self._behaviour, self._of_genes = behaviour, analysis.recipe.objects == "genes"
        self._cycles = behaviour.cycles if behaviour else {}

    def blocks(self) -> Iterator[Block]:
        analysis, noun = self._analysis, self._analysis.object_noun
        attributes = analysis.attribute_noun + ("" if self._of_genes else " that tell the clusters apart best")
        yield Heading("Cluster profiles")
        points, shown, charts = self._objects.points, self._shown_attributes(), {}
        if behaviour := self._behaviour:
            yield from behaviour.about_time()
            for it in filter(None, [behaviour.time, behaviour.groups]):
                charts[it.title] = self._pages(it.means(points), np.arange(len(it.x)), it.x, it.axis)
        yield Text(
            f"The line is each cluster’s mean across the {attributes}; the band holds the middle 80% of its {noun}."
        )
        across = Axis.named(display_names(self._objects.attributes)[shown].tolist())
        charts[analysis.attribute_noun.capitalize()] = self._pages(points, shown, np.arange(len(shown)), across)
        choice = Variants("Across", list(charts), list(charts.values()), name="across")
        yield Figure("profiles", "Line plots of each cluster’s profile", choice)
        if self._of_genes:
            figure = Figure("members", "Line plots of one cluster’s members", Members())
            yield Folded("Each member’s own line", [figure])

    def _pages(self, values: Matrix, shown: Indices, x: np.ndarray, across: Axis) -> Variants:
        def line(number: int) -> Line:
            members = np.sort(values[np.ix_(np.flatnonzero(self._labels == number), shown)].T, axis=1)
            low, high = members[:, np.round(np.array([0.1, 0.9]) * (members.shape[1] - 1)).astype(int)].T
            return Line(x, members.mean(axis=1), number, low=low, high=high, dots=len(x) <= MOST_DOTS)

        numbers = [*self._cycles, *(number for number in self._numbers if number not in self._cycles)]
        noun, sizes, lines = self._analysis.object_noun[:-1], np.bincount(self._labels), list(in_order(line, numbers))
        panels = [
            Panel(across, Axis(), [it], f"Cluster {at}: {counted(sizes[at], noun)}{', cycling' * (at in self._cycles)}")
            for at, it in zip(numbers, lines, strict=True)
        ]
        chart = Chart("Cluster profiles", [], height=70, stacked=True)
        if len(across.names or []) <= MOST_NAMES_SIDE_BY_SIDE:
            chart = Chart(chart.title, [], columns=min(3, len(panels)), height=130)
        pages = spans(len(panels), PROFILES_PER_CHART)
        names = [f"{page.start + 1} to {page.stop}" for page in pages]
        title = "Profiles" if self._cycles else "Clusters"
        return Variants(title, names, [replace(chart, panels=panels[page]) for page in pages])

    def _shown_attributes(self) -> Indices:
        """Every sample in its order; of thousands of genes, those that tell the clusters apart best."""
        points = self._objects.points
        most = MOST_SAMPLES if self._of_genes else TELLING_GENES
        if points.shape[1] <= most:
            return np.arange(points.shape[1])
        means = cluster_means(points, self._labels)
        spread = means.var(axis=0) if len(means) > 1 else points.var(axis=0)
        chosen = np.sort(np.argsort(-spread, kind="stable")[:most])
        return chosen if self._of_genes else chosen[np.argsort(means[:, chosen].argmax(axis=0), kind="stable")]
