"""Tables with no clusters in them, to compare a real table with."""

from collections.abc import Callable, Iterator

import numpy as np

from analytics.table import Matrix, Vector

# Rows are alike in a measure if it varies by less than this share of their spread, which allows for rounded uploads.
ALIKE = 0.005
ROUNDING = 1e-12


def gaussian_clouds(points: Matrix, random: np.random.Generator) -> Iterator[Matrix]:
    """Draws from one Gaussian, each with exactly the points' mean and covariance, and then scaled as they are.

    Plain draws would vary in covariance as well, which hides clusters among few objects.
    """
    mean, scores, axes = _principal_axes(points)
    shape, scaled = np.linalg.norm(scores, axis=0)[:, None] * axes, _scaling_of(points)
    while True:
        draw = random.normal(size=scores.shape)
        directions, triangle = np.linalg.qr(draw - draw.mean(axis=0))
        yield scaled(mean + (directions * np.sign(triangle.diagonal())) @ shape)


def uniform_boxes(points: Matrix, random: np.random.Generator) -> Iterator[Matrix]:
    """Even draws from the box that the points span along their principal axes, as R's clusGap makes them."""
    mean, scores, axes = _principal_axes(points)
    while True:
        yield mean + random.uniform(scores.min(axis=0), scores.max(axis=0), scores.shape) @ axes


def shuffles(points: Matrix, random: np.random.Generator) -> Iterator[Matrix]:
    """Each attribute's own values, dealt out to the objects at random, and then scaled as the points are."""
    centred, scaled = are_centred(points), _scaling_of(points)
    while True:
        shuffled = random.permuted(points, axis=0)
        yield scaled(shuffled + points.mean() - shuffled.mean(axis=1, keepdims=True) if centred else shuffled)


def are_centred(points: Matrix) -> bool:
    return _alike(points.sum(axis=1) / np.sqrt(points.shape[1]), points)


def _principal_axes(points: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    mean = points.mean(axis=0, keepdims=True)
    directions, lengths, axes = np.linalg.svd(points - mean, full_matrices=False)
    rank = min(int(np.count_nonzero(lengths > ROUNDING * lengths[0])), len(points) - 1)
    return mean, (directions * lengths)[:, :rank], axes[:rank]


def _scaling_of(points: Matrix) -> Callable[[Matrix], Matrix]:
    """Read off the values, not the recipe, since a table may have been z-scored before it was uploaded."""
    order = next((it for it in (2, 1, np.inf) if _alike(np.linalg.norm(points, it, axis=1), points)), None)
    if order is None or (size := np.median(np.linalg.norm(points, order, axis=1))) == 0:
        return lambda draw: draw
    return lambda draw: draw * (size / np.maximum(np.linalg.norm(draw, order, axis=1, keepdims=True), ROUNDING * size))


def _alike(measures: Vector, points: Matrix) -> bool:
    """By the middle half, since imputed cells leave some rows a little off."""
    low, high = np.quantile(measures, [0.25, 0.75])
    return points.shape[1] > 1 and bool(high - low < ALIKE * np.sqrt(points.var(axis=0).sum()))
