"""What each cluster of genes does across the samples, in words."""

from collections.abc import Iterator, Sequence

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.clustering import cluster_means
from analytics.cycles import Cycle, Waves
from analytics.figures.blocks import Text
from analytics.figures.display import display_names, short_labels
from analytics.objects import Objects
from analytics.phrases import joined
from analytics.sections.conditions import Conditions, in_groups, in_time
from analytics.table import Indices, Matrix, Vector
from analytics.time_course import TimeCourse, time_course_of

# A cluster's mean is level if it has under this share of the variance of its members, of which so many are judged.
LEAST_SHARED, MEMBERS_JUDGED = 0.03, 200
# The shares of a mean's variance that must lie between times, or between groups, for it to be told by them.
LEAST_BETWEEN_TIMES, LEAST_BETWEEN_GROUPS = 0.25, 0.5
STEADY_CORRELATION = 0.8
# Beside the highest stand those within these shares of its lead over the median, or of the whole range.
NEAR_BY_LEAD, NEAR_BY_RANGE = 0.4, 0.15
MOST_NAMED = 3
# Periods within this ratio are told as one.
ALIKE_PERIODS = 1.25
GENES_JUDGED = 5000


class Behaviour:
    """`cycles` has the clusters that cycle, in the order of their peaks."""

    def __init__(self, analysis: Analysis, objects: Objects, labels: Indices, numbers: range) -> None:
        self._course = time_course_of(objects.attributes)
        self.time = in_time(self._course) if self._course else None
        self.groups = in_groups(objects.attributes, analysis.recipe)
        self._samples = short_labels(display_names(objects.attributes).tolist())
        # None for a cluster that stays level.
        self._means: dict[int, Vector | None] = {}
        for number, mean in zip(numbers, cluster_means(objects.points, labels), strict=False):
            members = np.flatnonzero(labels == number)
            some = objects.points[members[:: len(members) // MEMBERS_JUDGED + 1]]
            scale = np.abs(some).max() or 1
            is_level = not np.ptp(mean) or (mean / scale).var() < LEAST_SHARED * (some / scale).var(axis=1).mean()
            self._means[number] = None if is_level else (mean - mean.mean()) / np.ptp(mean)
        self._waves = Waves.over(self.time.x) if self.time else None
        # Clustering sorts noise by its shape, so that one cluster or another would look like a wave.
        self._is_noise = bool(analysis.survey and analysis.survey.structure == "noise")
        self.cycles = dict(sorted(self._cycling(objects.points), key=lambda it: it[1].first_peak))

    def columns(self) -> dict[str, list[str]]:
        """For the table of clusters, by their headings."""
        columns, ends = {}, {"Highest in": 1, "Lowest in": -1}
        if (course := self._course) and (time := self.time):
            columns["Over time"] = [self._over_time(course, time, number) for number in self._means]
            ends = {"Highest in": 1} if self.groups and self.groups.divide(time) else {}
        elif len(self._samples) < 2:
            return {}
        for title, sign in ends.items():
            columns[title] = ["–" if mean is None else self._highest(sign * mean) for mean in self._means.values()]
        return columns

    def about_time(self) -> Iterator[Text]:
        if not (self._course and self.time):
            return
        hint = f"The times are taken from {self._course.source}."
        if len(self.time.x) < len(self._course.times):
            hint += " Samples of the same time are averaged, whatever their group."
        if self.cycles:
            yield Text(_cycling_in_words(self.cycles, self._course), "finding")
            hint += " A cluster cycles if a repeating wave makes up much of its mean. That does not test its genes."
        elif not self._waves:
            hint += " They are too few or too uneven to show a cycle."
        elif not self._is_noise:
            hint += " No cluster’s mean clearly follows a wave that repeats within them."
        if self._waves and not self._is_noise:
            hint += " Too few clusters mix the phases of a cycle, so try more."
        yield Text(hint)

    def _cycling(self, genes: Matrix) -> Iterator[tuple[int, Cycle]]:
        if not (self.time and self._waves) or self._is_noise:
            return
        some = genes[:: len(genes) // GENES_JUDGED + 1]
        over_time = self.time.means(some / (np.abs(some).max() or 1))
        for number, mean in self._means.items():
            if mean is None or self.time.share_of(mean) < LEAST_BETWEEN_TIMES:
                continue
            if cycle := self._waves.cycle_among(self.time.means(mean), len(self._means), over_time):
                yield number, cycle

    def _over_time(self, course: TimeCourse, time: Conditions, number: int) -> str:
        if cycle := self.cycles.get(number):
            period, peak = (_roughly(it, cycle.period) for it in cycle)
            return f"Cycles about every {course.with_unit(period)}, first peaking at {peak}"
        if (mean := self._means[number]) is None:
            return "Stays level"
        if time.share_of(mean) < LEAST_BETWEEN_TIMES:
            return "Depends little on time"
        profile = time.means(mean)
        correlation = np.corrcoef(np.arange(len(profile)), profile)[0, 1]
        if abs(correlation) >= STEADY_CORRELATION:
            return "Rises" if correlation > 0 else "Falls"
        furthest = np.abs(profile - np.median(profile)).argmax()
        end = "Highest" if profile[furthest] > np.median(profile) else "Lowest"
        return f"{end} at {course.with_unit(time.names[furthest])}"

    def _highest(self, mean: Vector) -> str:
        """A cluster that one odd sample makes is told by that sample, and not by its group."""
        if self.groups and self.groups.share_of(mean) >= LEAST_BETWEEN_GROUPS:
            return _leaders(self.groups.means(mean), self.groups.names)
        return _leaders(mean, self._samples)


def _leaders(profile: Vector, names: Sequence[str]) -> str:
    near = max(NEAR_BY_LEAD * (profile.max() - np.median(profile)), NEAR_BY_RANGE * np.ptp(profile))
    high = [names[at] for at in np.argsort(-profile, kind="stable") if profile[at] >= profile.max() - near]
    return ", ".join(high[:MOST_NAMED]) + f" and {len(high) - MOST_NAMED:,} more" * (len(high) > MOST_NAMED)


def _cycling_in_words(cycles: dict[int, Cycle], course: TimeCourse) -> str:
    numbers, periods = list(map(str, cycles)), [cycle.period for cycle in cycles.values()]
    low, usual, high = (_roughly(it, it) for it in np.quantile(periods, [0, 0.5, 1]))
    length = f"a period of about {usual}"
    if max(periods) > ALIKE_PERIODS * min(periods):
        length = f"periods from about {low} to {high}"
    if len(numbers) == 1:
        return f"Cluster {numbers[0]} cycles, with {course.with_unit(length)}."
    order = "They come first here, in the order of their peaks."
    return f"Clusters {joined(numbers)} cycle, with {course.with_unit(length)}. {order}"


def _roughly(time: float, period: float) -> str:
    """To the period's second digit."""
    return f"{time:z,.{max(0, 1 - int(np.floor(np.log10(period))))}f}"
