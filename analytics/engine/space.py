"""Turns each of the recipe's distances into one of the few that the tiles compute."""

from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.engine.tiles import EUCLIDEAN, GIVEN, MANHATTAN, SQUARED
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix, Vector

FORMS = {"euclidean": EUCLIDEAN, "manhattan": MANHATTAN, "given": GIVEN}


class Distinct(NamedTuple):
    """Identical rows as one: half of a count table can be all zero."""

    first: Indices
    of_row: Indices
    weights: Vector


def in_space(points: Matrix, metric: Distance) -> tuple[Matrix, int]:
    """The points and the form of their distance. 1 − r is the squared distance between rows of length 1/√2."""
    if metric in FORMS:
        return for_kernels(points), FORMS[metric]
    if metric == "spearman":
        points = pl.Series(for_kernels(points)).arr.eval(pl.element().rank()).to_numpy()
    if metric != "cosine":
        points = points - points.mean(axis=1, keepdims=True)
    # The squares of a tiny row would vanish, and leave it no length. A power of two changes no digit.
    points = np.ldexp(points, -np.frexp(np.abs(points).max(axis=1, keepdims=True))[1])
    return for_kernels(points / np.sqrt(2 * np.einsum("ij,ij->i", points, points))[:, None]), SQUARED


def for_kernels(points: Matrix) -> Matrix:
    """The one layout that kernels are compiled for; any other would be compiled anew."""
    return np.require(points, np.float64, ["C_CONTIGUOUS", "WRITEABLE", "ALIGNED", "ENSUREARRAY"])


def near_origin(points: Matrix) -> Matrix:
    """An exact copy without any offset that a whole column shares, which would cost means and products their digits."""
    low, high = points.min(axis=0), points.max(axis=0)
    offset = np.clip(0, low, high)
    # No value grows, and the offset has no digit finer than any of theirs.
    return for_kernels(points - (offset - np.fmod(offset, np.spacing(np.maximum(-low, high)))))


def distinct_rows(points: Matrix) -> Distinct:
    rows = for_kernels(points + 0.0)  # −0.0 becomes 0.0
    as_bytes = rows.view(np.dtype((np.void, rows.strides[0] if len(rows) > 1 else rows.nbytes))).ravel()
    _, first, of_row, counts = np.unique(as_bytes, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(first)
    return Distinct(first[order], np.argsort(order)[of_row], counts[order].astype(float))
