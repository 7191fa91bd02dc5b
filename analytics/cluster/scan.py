"""A table's curves over k beside those of noise, on a seeded sample of its objects."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from analytics.cluster.curves import Curves, curves_of
from analytics.cluster.noise import gaussian_clouds, uniform_boxes
from analytics.engine.space import distinct_rows, in_space
from analytics.journal import Journal
from analytics.recipe.cluster import Distance, KMeans, WithK
from analytics.reduce.classical import classical_scaling
from analytics.table import Indices, Matrix, Vector

MOST_CLUSTERS = 20
MOST_RESTARTS = 10
# K-Means on noise gets starts for this many objects in all: among hundreds, one start is as good as the best of ten.
STARTED_OBJECTS = 500
WIDE = 64


class Effort(NamedTuple):
    objects: int
    wide_objects: int
    gaussians: int
    boxes: int


THOROUGH, QUICK = Effort(800, 400, 20, 10), Effort(250, 140, 15, 8)


@dataclass(frozen=True)
class Scan:
    """The curves of `objects` objects clustered by `options`. Those of the noise have one row per draw."""

    objects: int
    options: WithK
    table: Curves
    gaussians: Curves
    boxes: Curves

    @property
    def ks(self) -> Indices:
        return np.arange(1, len(self.table.spread) + 1)

    @property
    def noise_silhouette(self) -> Vector:
        return self.gaussians.silhouette.mean(axis=0)

    @property
    def noise_deviation(self) -> Vector:
        return self.gaussians.silhouette.std(axis=0, ddof=1)

    @property
    def excess(self) -> Vector:
        return self.table.silhouette - self.noise_silhouette

    @property
    def gap(self) -> Vector:
        return np.log(self.boxes.spread).mean(axis=0) - np.log(self.table.spread)

    @property
    def gap_error(self) -> Vector:
        return np.log(self.boxes.spread).std(axis=0, ddof=1) * np.sqrt(1 + 1 / len(self.boxes.spread))


def scan_of(points: Matrix, options: WithK, effort: Effort, *, seed: int, journal: Journal) -> Scan | None:
    """None where there is nothing to compare: under four objects, or all of them the same."""
    random, given = np.random.default_rng(seed), options.metric == "given"
    rows = sampled_rows(len(points), effort.wide_objects if points.shape[1] > WIDE else effort.objects, random)
    if len(rows) < 4:
        return None
    sample, metric = _with_coordinates(points[np.ix_(rows, rows)] if given else points[rows], options.metric)
    if (most := min(MOST_CLUSTERS, len(rows) // 2, _distinct_places(sample))) < 2:
        return None
    on_table, on_noise = _with_effort(options, metric, len(rows))

    def of_noise(draws: Callable[[Matrix, np.random.Generator], Iterator[Matrix]], count: int) -> Curves:
        curves = []
        for draw in islice(draws(sample, random), count):
            curves.append(curves_of(draw, on_noise, most, random))
            journal.advance(len(curves) / count)
        return Curves(*np.stack(curves, axis=1))

    table = curves_of(sample, on_table, most, random)
    with journal.part(0, 2 / 3):
        gaussians = of_noise(gaussian_clouds, effort.gaussians)
    with journal.part(2 / 3, 1):
        boxes = of_noise(uniform_boxes, effort.boxes)
    return Scan(len(rows), options, table, gaussians, boxes)


def sampled_rows(count: int, most: int, random: np.random.Generator) -> Indices:
    return np.arange(count) if count <= most else np.sort(random.choice(count, most, replace=False))


def _with_coordinates(sample: Matrix, metric: Distance) -> tuple[Matrix, Distance]:
    """Coordinates to draw noise in, no more of them than the distances need, and the distance between them."""
    if metric == "given":
        return _from_distances(sample)
    if metric == "manhattan":
        return sample, metric
    wide = sample.shape[1] > len(sample)
    if metric != "euclidean":
        sample = in_space(sample, metric)[0]
        # Few ranks allow few profiles, so the noise must be ranked too.
        metric = "spearman" if metric == "spearman" and not wide else "cosine"
    # A rotation about the origin keeps the distances, the angles and the lengths.
    return (np.transpose(np.linalg.qr(sample.T, mode="r")) if wide else sample), metric


def _from_distances(distances: Matrix) -> tuple[Matrix, Distance]:
    """Rows of unit length if the distances are 1 − r or cosine ones, and otherwise principal coordinates."""
    values, vectors = np.linalg.eigh(1 - distances)
    # The correlations of many objects have a smallest eigenvalue of 0, but for their rounding in a file.
    rounding = 0.002 * np.sqrt(len(distances))
    if abs(values[0]) < rounding:
        return (vectors * np.sqrt(np.abs(values)))[:, values > max(-2 * values[0], 1e-9)], "cosine"
    coordinates = classical_scaling(distances**2, len(distances) - 1)
    return coordinates[:, : max(1, int(np.count_nonzero(coordinates.any(axis=0))))], "euclidean"


def _distinct_places(sample: Matrix) -> int:
    """Rounding must not pass for a difference: z-scores of two samples have only two profiles."""
    extent = np.ptp(sample, axis=0).max()
    if extent <= 1e-12 * np.abs(sample).max():
        return 1
    return len(distinct_rows(np.round((sample - sample[0]) / extent, 6)).first)


def _with_effort(options: WithK, metric: Distance, objects: int) -> tuple[WithK, WithK]:
    """The options for the table, and those for the noise."""
    if not isinstance(options, KMeans):
        return (options if metric == options.metric else options.model_copy(update={"distance": metric}),) * 2
    restarts = min(options.restarts, MOST_RESTARTS)
    fewer = min(restarts, max(1, STARTED_OBJECTS // objects))
    return options.model_copy(update={"restarts": restarts}), options.model_copy(update={"restarts": fewer})
