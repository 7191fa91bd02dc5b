"""What each cluster does across the other side of the table, in words and as lines."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.figures.blocks import Block, Figure, Folded, Heading, Text
from analytics.figures.chart import Axis, Chart, Line, Panel
from analytics.figures.display import display_names, short_labels
from analytics.figures.genes import Members
from analytics.figures.variants import Variants
from analytics.objects import Objects
from analytics.phrases import counted, joined
from analytics.sections.conditions import Conditions, in_groups, in_time
from analytics.table import Indices, Matrix, Vector
from analytics.threads import in_order, spans
from analytics.time_course import FEWEST_TIMES_FOR_A_CYCLE, cycle_of, time_course_of, trend_in_words

MOST_SAMPLES = 500
TELLING_GENES = 30
PROFILES_PER_CHART = 12
# Short profiles stand side by side, where their shapes show. Long ones need the page's width.
MOST_NAMES_SIDE_BY_SIDE = 24
MOST_DOTS = 70
# A sample is named beside the highest if it is this share as far above the cluster's median.
NEARLY_AS_HIGH = 0.6
MOST_NAMED = 3


class Profiles:
    def __init__(self, analysis: Analysis, objects: Objects, labels: Indices, numbers: range) -> None:
        self._analysis, self._objects, self._labels, self._numbers = analysis, objects, labels, numbers
        self._of_genes = analysis.recipe.objects == "genes"
        self._means = cluster_means(objects.points, labels)
        self._course = time_course_of(objects.attributes) if self._of_genes else None
        self._groups = in_groups(objects.attributes, analysis.recipe) if self._of_genes else None
        self._time = in_time(self._course) if self._course else None
        self._cycles = {}
        if time := self._time:
            found = {number: cycle_of(time.x, time.means(self._means[number - 1])) for number in numbers}
            by_peak = sorted((cycle.first_peak, number, cycle) for number, cycle in found.items() if cycle)
            self._cycles = {number: cycle for _, number, cycle in by_peak}

    def in_words(self) -> dict[str, list[str]]:
        """Columns for the table of clusters, by their headings."""
        means = self._means[: len(self._numbers)]
        if time := self._time:
            return {"Over time": [self._over_time(time, number) for number in self._numbers]}
        if not self._of_genes or means.shape[1] < 2:
            return {}
        if groups := self._groups:
            names, means = groups.names, groups.means(means)
        else:
            names = short_labels(display_names(self._objects.attributes).tolist())
        ends = {"Highest in": 1, "Lowest in": -1}
        return {title: [_highest(sign * profile, names) for profile in means] for title, sign in ends.items()}

    def blocks(self) -> Iterator[Block]:
        analysis, noun = self._analysis, self._analysis.object_noun
        attributes = analysis.attribute_noun + ("" if self._of_genes else " that tell the clusters apart best")
        yield Heading("Cluster profiles")
        yield from self._about_time()
        yield Text(
            f"The line is each cluster’s mean across the {attributes}; the band holds the middle 80% of its {noun}."
        )
        points, shown = self._objects.points, self._shown_attributes()
        charts = {
            it.title: self._pages(it.means(points), np.arange(len(it.x)), it.x, it.axis)
            for it in filter(None, [self._time, self._groups])
        }
        across = Axis.named(display_names(self._objects.attributes)[shown].tolist())
        charts[analysis.attribute_noun.capitalize()] = self._pages(points, shown, np.arange(len(shown)), across)
        choice = Variants("Across", list(charts), list(charts.values()), name="across")
        yield Figure("profiles", "Line plots of each cluster’s profile", choice)
        if self._of_genes:
            figure = Figure("members", "Line plots of one cluster’s members", Members())
            yield Folded("Each member’s own line", [figure])

    def _over_time(self, time: Conditions, number: int) -> str:
        if cycle := self._cycles.get(number):
            period, peak = (_roughly(it, cycle.period) for it in cycle)
            return f"Cycles about every {period}, first peaking at {peak}"
        return trend_in_words(time.x, time.means(self._means[number - 1]))

    def _about_time(self) -> Iterator[Text]:
        if not (self._course and self._time):
            return
        hint = f"The times are taken from {self._course.source}."
        if len(self._time.x) < len(self._course.times):
            hint += " Samples of the same time are averaged, whatever their group."
        if numbers := [str(number) for number in self._cycles]:
            period = float(np.median([cycle.period for cycle in self._cycles.values()]))
            who = f"Cluster {numbers[0]} cycles" if len(numbers) == 1 else f"Clusters {joined(numbers)} cycle"
            order = " They come first here, in the order of their peaks." * (len(numbers) > 1)
            yield Text(f"{who}, with a period of about {_roughly(period, period)}.{order}", "finding")
            hint += (
                " A cluster cycles if a repeating wave makes up much of its mean. That describes the cluster, and does "
                "not test its genes."
            )
        elif len(self._time.x) >= FEWEST_TIMES_FOR_A_CYCLE:
            hint += " No cluster’s mean follows a wave that repeats within them."
        if len(self._time.x) >= FEWEST_TIMES_FOR_A_CYCLE:
            hint += " Few clusters mix the phases of a cycle, so try more."
        yield Text(hint)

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
        points, means = self._objects.points, self._means
        most = MOST_SAMPLES if self._of_genes else TELLING_GENES
        if points.shape[1] <= most:
            return np.arange(points.shape[1])
        spread = means.var(axis=0) if len(means) > 1 else points.var(axis=0)
        chosen = np.sort(np.argsort(-spread, kind="stable")[:most])
        return chosen if self._of_genes else chosen[np.argsort(means[:, chosen].argmax(axis=0), kind="stable")]


def _highest(profile: Vector, names: Sequence[str]) -> str:
    excess = profile - np.median(profile)
    if not np.ptp(profile):
        return "–"
    high = [names[at] for at in np.argsort(-excess, kind="stable") if excess[at] >= NEARLY_AS_HIGH * excess.max()]
    return ", ".join(high[:MOST_NAMED]) + f" and {len(high) - MOST_NAMED:,} more" * (len(high) > MOST_NAMED)


def _roughly(time: float, period: float) -> str:
    """To the period's second digit."""
    return f"{time:z,.{max(0, 1 - int(np.floor(np.log10(period))))}f}"
