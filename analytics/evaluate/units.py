"""A unit is a set of objects that is never split between training and test: a group, or identical objects."""

import hashlib

import numpy as np
import polars as pl

from analytics.design import classes_of
from analytics.journal import Journal
from analytics.normalize.scaling import row_means, scaled_rows
from analytics.phrases import quoted
from analytics.recipe.evaluate import Evaluate
from analytics.table import Indices, Matrix
from analytics.threads import spans

CORRELATIONS_AT_ONCE = 2_000_000
# So that a threshold of 1 still joins multiples of one profile.
ROUNDING = 1e-12


def units_of(points: Matrix, groups: pl.Series | None, options: Evaluate, noun: str, journal: Journal) -> Indices:
    """Each object's unit, counted from 0."""
    units = _first_with_the_same([hashlib.blake2b((row + 0.0).tobytes()).digest() for row in points])
    if twins := int((np.bincount(units)[units] > 1).sum()):
        journal.note(f"{twins:,} {noun} are identical to another, and were kept on its side of every split.")
    if groups is not None:
        codes = classes_of(groups)[1]
        if lacking := int((codes < 0).sum()):
            journal.note(
                f"For {lacking:,} of the {noun} there is no {quoted(options.group or '')} (evaluate.group), so each "
                "of those counts as a group of its own."
            )
        grouped = np.flatnonzero(codes >= 0)
        units = _joined(units, grouped, grouped[_first_with_the_same(codes[grouped].tolist())])
    elif options.joins_similar:
        units = _with_similar_joined(units, points, options.similarity)
        journal.note(
            f"Joining those with a correlation of at least {options.similarity:g} (evaluate.similarity) put the "
            f"{len(units):,} {noun} in {len(set(units)):,} groups. The largest has {np.bincount(units).max():,}."
        )
    return renumbered(units)


def renumbered(units: Indices) -> Indices:
    return np.unique(units, return_inverse=True)[1]


def _first_with_the_same(keys: list[bytes] | list[int]) -> Indices:
    first: dict[object, int] = {}
    return np.array([first.setdefault(key, place) for place, key in enumerate(keys)], dtype=np.intp)


def _with_similar_joined(units: Indices, points: Matrix, similarity: float) -> Indices:
    """Each feature is centred first: by their genes' levels alone, any two samples correlate well."""
    deviations = np.nan_to_num(points - row_means(points.T))
    profiles = scaled_rows(scaled_rows(deviations, "center")[0], "l2")[0]
    for some in spans(len(points), max(1, CORRELATIONS_AT_ONCE // len(points))):
        ours, theirs = np.nonzero(profiles[some] @ profiles[some.start :].T >= similarity - ROUNDING)
        units = _joined(units, ours + some.start, theirs + some.start)
    return units


def _joined(units: Indices, first: Indices, second: Indices) -> Indices:
    """With the units of each pair of objects made one."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(first)), (units[first], units[second])), shape=(len(units), len(units)))
    return connected_components(links, directed=False)[1][units].astype(np.intp)
