"""Which attribute matters: the clustering is repeated without each one, and with slight noise for comparison."""

from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.budget import rounded_down
from analytics.cluster.numbering import UNASSIGNED
from analytics.design import annotation_column, classes_of
from analytics.engine.space import FORMS, in_space, near_origin
from analytics.errors import InputError
from analytics.explain.again import cluster_again, settled_options
from analytics.explain.agreement import adjusted_rand_index, cross_table
from analytics.explain.resume import Start, resume, start_from
from analytics.explain.rounds import require_clustering, run_rounds, shortfall
from analytics.figures.display import display_names
from analytics.journal import Journal
from analytics.phrases import counted, listed, quoted
from analytics.recipe.cluster import Cluster, KMeans, WithK
from analytics.reduce.pca import on_components
from analytics.report.frames import frame_of
from analytics.table import Indices, Mask, Matrix

MOST_LEFT_OUT = 500
NOISY_ROUNDS, DEVIATIONS = 10, 3
# As a share of each attribute's standard deviation.
JITTER = 0.01
# Drawing noise costs more than a round of K-Means, so in a large table each row of it serves several objects.
MOST_DRAWS = 1024
MOST_BOUNDED = 100
WAY_OUT = "Leave out whole groups (influence.by), or analyse fewer genes (select.top_variable)."


class Groups(NamedTuple):
    """What the rounds leave out. `of_attribute` is each attribute's round, or −1 if it stays in all."""

    ids: pl.Series
    names: list[str]
    of_attribute: Indices


class Round(NamedTuple):
    """`labels` have the full result's numbers; a cluster with no counterpart there has a higher one."""

    labels: Indices
    ari: float
    moved: int
    clusters: int


@dataclass(frozen=True)
class Influences:
    objects: pl.Series
    groups: Groups
    rounds: list[Round]
    noisy: list[Round]

    @property
    def floor(self) -> Round:
        """The round that noise alone changed most."""
        return min(self.noisy, key=lambda it: it.ari)

    @property
    def ranked(self) -> list[int]:
        """The rounds' numbers, from the greatest change down."""
        return sorted(range(len(self.rounds)), key=lambda number: self.rounds[number].ari)

    @property
    def beyond_noise(self) -> list[int]:
        """Among many attributes some pass the floor by chance, so they must lie well outside the noise too."""
        noise = np.array([it.ari for it in self.noisy])
        limit = min(noise.min(), noise.mean() - DEVIATIONS * noise.std(ddof=1))
        return [number for number in self.ranked if self.rounds[number].ari < limit]

    def tables(self) -> dict[str, pl.DataFrame]:
        labels, *measures = zip(*self.rounds, strict=True)
        return {
            "influence": frame_of(self.groups.ids, zip(Round._fields[1:], measures, strict=True)),
            "influence_labels": frame_of(self.objects, zip(self.groups.ids, labels, strict=True)),
        }

    def summary(self) -> dict[str, Any]:
        return {
            "influence": {
                "noise_floor": self.floor.ari,
                "noise_ari": [it.ari for it in self.noisy],
                "beyond_noise": [self.groups.ids[number] for number in self.beyond_noise],
            }
        }


def check(analysis: Analysis) -> None:
    require_clustering(analysis, "influence")
    if analysis.reading.table.kind == "distances":
        raise InputError("A distance matrix has no attributes that could be left out. Leave out influence.")
    assert analysis.recipe.cluster
    groups, noun = _groups(analysis), analysis.attribute_noun
    count, sizes = len(groups.names), np.bincount(groups.of_attribute + 1)[1:]
    what = f"{count:,} {noun}" if grouped_by(analysis) is None else counted(count, "group")
    if count > MOST_LEFT_OUT:
        fewer = "Leave them out in fewer groups (influence.by)." if analysis.recipe.objects == "genes" else WAY_OUT
        raise InputError(f"Influence is measured for at most {MOST_LEFT_OUT} attributes, not for {what}. {fewer}")
    least = 2 if analysis.recipe.cluster.metric in ("pearson", "spearman") else 1
    if len(groups.of_attribute) - sizes.max() < least:
        remains = "nothing to cluster" if sizes.max() == len(groups.of_attribute) else "too little for a correlation"
        way_out = "Leave out influence" if grouped_by(analysis) is None else "Choose other groups (influence.by)"
        raise InputError(f"Without {quoted(groups.names[sizes.argmax()])} there is {remains}. {way_out}.")
    if short := shortfall(analysis, count + NOISY_ROUNDS):
        fewer_rounds = int(short.rounds) - NOISY_ROUNDS
        power = 0.5 if analysis.recipe.objects == "genes" and analysis.recipe.cluster.method != "kmeans" else 1
        genes = rounded_down(analysis.selection.kept.sum() * (short.rounds / (count + NOISY_ROUNDS)) ** power)
        raise InputError(
            f"Clustering again without each of {what} needs {short.cost}. The {genes:,} most variable genes would fit "
            f"(select.top_variable){f', as would {fewer_rounds:,} groups (influence.by)' * (fewer_rounds > 1)}."
        )


def study(analysis: Analysis) -> Influences | None:
    objects, space, clustering = analysis.objects, analysis.clustered, analysis.clustering
    assert objects
    assert space
    assert clustering
    if (options := settled_options(analysis, "influence")) is None:
        return None
    groups, full = _groups(analysis), clustering.labels
    trials = _Trials(objects.points, space.points, options, full)
    work = [partial(trials.with_only, groups.of_attribute != number) for number in range(len(groups.names))]
    work += [partial(trials.with_noise, [analysis.recipe.seed, number]) for number in range(NOISY_ROUNDS)]
    rounds = run_rounds(analysis, lambda it: compared(full, it()), work, study="influence", way_out=WAY_OUT)
    if rounds is None:
        return None
    found = Influences(objects.ids, groups, rounds[:-NOISY_ROUNDS], rounds[-NOISY_ROUNDS:])
    _note_losses(analysis, found, options)
    return found


def grouped_by(analysis: Analysis) -> str | None:
    assert analysis.recipe.influence
    return analysis.recipe.influence.by


def compared(full: Indices, labels: Indices) -> Round:
    """Match clusters one to one so that the fewest objects move. The unassigned match only the unassigned."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    table = cross_table(full, labels)
    shared = table[1:, 1:]
    old, new = linear_sum_assignment(shared, maximize=True)
    alike = shared[old, new] > 0
    numbers = np.full(table.shape[1], UNASSIGNED, dtype=np.intp)
    numbers[new[alike] + 1] = old[alike] + 1
    sizes = table.sum(axis=0)[1:]
    unmatched = np.flatnonzero((numbers[1:] == UNASSIGNED) & (sizes > 0))
    numbers[unmatched[np.argsort(-sizes[unmatched], kind="stable")] + 1] = len(table) + np.arange(len(unmatched))
    matched = numbers[labels]
    return Round(matched, adjusted_rand_index(table), int((matched != full).sum()), int((sizes > 0).sum()))


def _groups(analysis: Analysis) -> Groups:
    assert analysis.objects
    attributes, by = analysis.objects.attributes, grouped_by(analysis)
    if by is None:
        return Groups(attributes.to_series(), display_names(attributes).tolist(), np.arange(len(attributes)))
    side = "samples" if analysis.recipe.objects == "genes" else "genes"
    if side == "samples" and (averaged := analysis.recipe.normalize.average_by) is not None:
        annotation_column(analysis.reading.table.samples, by, "influence.by")
        if by.casefold() not in map(str.casefold, attributes.columns[1:]):
            raise InputError(
                f"The samples that are averaged by {quoted(averaged)} differ in {quoted(by)}, so its groups cannot be "
                "left out. Choose another column (influence.by), or do not average (normalize.average_by)."
            )
    names, of_attribute = classes_of(annotation_column(attributes, by, "influence.by", of=side))
    if not names:
        raise InputError(f"No analysed {analysis.attribute_noun} have a {quoted(by)}. Choose another (influence.by).")
    if (ungrouped := of_attribute < 0).any():
        analysis.journal.note(
            f"Influence never leaves out {listed(display_names(attributes)[ungrouped].tolist())}, for want of a "
            f"{quoted(by)} (influence.by)."
        )
    return Groups(pl.Series(by, names), names, of_attribute)


class _Trials:
    """The ways to cluster again. `space` is the `points` as they were clustered: on components, if the recipe asks."""

    def __init__(self, points: Matrix, space: Matrix, options: Cluster, full: Indices) -> None:
        self._points, self._options, self._noisy_options, self._full = points, options, options, full
        self._space = near_origin(space) if isinstance(options, KMeans) else space
        if options.metric not in FORMS:
            # Noise goes on the profiles' shapes, or it would swamp weak genes and break every tie among ranks.
            self._space = in_space(space, options.metric)[0]
            self._noisy_options = options.model_copy(update={"distance": "cosine"})
        self._jitter = JITTER * self._space.std(axis=0)
        # Bounds take a number for each point and centre.
        bounded = isinstance(options, KMeans) and options.components is None and options.count <= MOST_BOUNDED
        self._start = start_from(self._space, full) if bounded else None

    def with_only(self, kept: Mask) -> Indices:
        if self._start and (labels := self._resumed(self._start, kept)) is not None:
            return labels
        points = self._points.compress(kept, axis=1)
        if self._options.components is not None:
            points = on_components(points, self._options.components, "This round", Journal())
        return cluster_again(points, self._options, seed=0, start=self._full)

    def with_noise(self, seed: list[int]) -> Indices:
        random, (count, width) = np.random.default_rng(seed), self._space.shape
        draws = random.normal(size=(min(count, MOST_DRAWS), width)) * self._jitter
        noisy = draws.take(random.permutation(count) % len(draws), axis=0)
        noisy += self._space
        if self._start and (labels := self._resumed(start_from(noisy, self._full), np.full(width, True))) is not None:
            return labels
        return cluster_again(noisy, self._noisy_options, seed=0, start=self._full)

    def _resumed(self, start: Start, kept: Mask) -> Indices | None:
        assert isinstance(self._options, KMeans)
        return resume(start, kept, self._options.max_iter)


def _note_losses(analysis: Analysis, found: Influences, options: Cluster) -> None:
    if not isinstance(options, WithK):
        return
    rounds, noun = list(zip(found.groups.names, found.rounds, strict=True)), analysis.object_noun
    if flat := [name for name, it in rounds if (it.labels == UNASSIGNED).any()]:
        analysis.journal.note(
            f"In the rounds without {listed(flat)}, some {noun} no longer vary and have no {options.metric} distance. "
            "There they are unassigned (0), and count as moved."
        )
    if fewer := [name for name, it in rounds if it.clusters < options.count]:
        analysis.journal.note(
            f"In the rounds without {listed(fewer)}, too few {noun} differ to make {options.k} clusters, so there are "
            "fewer."
        )
