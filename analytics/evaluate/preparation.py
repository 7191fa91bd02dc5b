"""All that is learned before the model. Throughout, the first `known` rows teach, and the others only follow."""

from typing import NamedTuple

import numpy as np

from analytics.errors import InputError
from analytics.evaluate.material import Material
from analytics.evaluate.target import Target
from analytics.journal import Journal
from analytics.normalize.scaling import row_means, row_variances, scaled_like, scaled_rows
from analytics.recipe import Recipe
from analytics.recipe.evaluate import Evaluate
from analytics.recipe.normalize import Normalize
from analytics.recipe.reduce import Ca
from analytics.reduce import ca
from analytics.reduce.pca import leading_axes
from analytics.select import MOST_MISSING
from analytics.table import Indices, Mask, Matrix, Vector

# A feature that varies by less than this share of its level is constant but for rounding.
ROUNDING = 1e-12
# Trees hold values, and SVMs their products, in single precision.
LARGEST_VALUE = 1e15


class Prepared(NamedTuple):
    """The rows that a model gets, and the features that they were made from, the best first if they were ranked."""

    train: Matrix
    test: Matrix
    features: Indices


def prepared(material: Material, recipe: Recipe, train: Indices, test: Indices, target: Target) -> Prepared:
    """`target` is of the training objects: the test labels never come here."""
    options, known = recipe.evaluate, len(train)
    assert options
    # Correspondence analysis compares profiles of amounts, which no scaling may bend.
    steps = Normalize() if options.space == "ca" else recipe.normalize
    if recipe.objects == "genes":
        values = scaled_like(material.values[train].T, material.values[np.r_[train, test]].T, steps.scale_samples).T
        values = scaled_rows(values, steps.scale_genes)[0]
        values = np.nan_to_num(np.where(np.isnan(values), row_means(values)[:, None], values))
        features = _chosen(values[:known], target, options)
        values = values[:, features]
    else:
        values, usable = _selected(material, recipe, train, test)
        features, values = np.flatnonzero(usable), scaled_rows(values, steps.scale_samples)[0]
        with_gaps = values = values if usable.all() else values.compress(usable, axis=1)
        if material.has_gaps:
            values = np.where(np.isnan(values), row_means(values[:known].T), values)
        chosen = _chosen(values[:known], target, options)
        values = scaled_like(with_gaps[:known, chosen].T, values[:, chosen].T, steps.scale_genes).T
        features = features[chosen]
    values = _projected(values, known, recipe, options) if len(features) else np.zeros((len(values), 1))
    if (peak := max(values.max(), -values.min())) > LARGEST_VALUE:
        raise InputError(
            f"Values of up to {peak:.0e} are too large for a predictor. Take log2 (normalize.log2), or scale each "
            "gene (normalize.scale_genes)."
        )
    return Prepared(values[:known], values[known:], features)


def _selected(material: Material, recipe: Recipe, train: Indices, test: Indices) -> tuple[Matrix, Mask]:
    """The samples just before scaling, and the genes that the recipe's selection keeps in the training set."""
    objects, teaching = np.r_[train, test], material.rows_of(train)
    rows, usable = material.rows_of(objects), material.expressed_in(teaching)
    values = material.values[rows]
    if material.batches is not None:
        _remove_batches(values, material.batches[rows], len(teaching))
    values = material.averaged(values, objects)
    if material.has_gaps:
        usable &= np.isnan(values[: len(train)]).sum(axis=0) <= MOST_MISSING * len(train)
    if (most := recipe.select.top_variable) and most < usable.sum():
        candidates = np.flatnonzero(usable)
        usable = np.zeros_like(usable)
        usable[candidates[_highest(row_variances(values[: len(train), candidates].T), most)]] = True
    return values, usable


def _remove_batches(values: Matrix, batches: Indices, known: int) -> None:
    """In place, with nothing protected. A batch that no training sample is in stays as it is."""
    seen = np.unique(batches[:known])
    means = np.array([row_means(values[:known][batches[:known] == batch].T) for batch in seen])
    for batch, effect in zip(seen, np.nan_to_num(means - row_means(means.T)), strict=True):
        values[batches == batch] -= effect


def _chosen(train: Matrix, target: Target, options: Evaluate) -> Indices:
    """Features that vary. The F statistic rises with the share of a feature's squares that the target explains."""
    means = train.mean(axis=0)
    centred = train - means
    squares = np.einsum("ij,ij->j", centred, centred)
    varying = np.flatnonzero(squares > len(train) * (ROUNDING * means) ** 2)
    if options.top_features is None:
        return varying
    merits = squares[varying]
    if options.rank_by == "f":
        values = target.values
        terms = (values == np.unique(values)[:, None]) * 1.0 if target.classes else values[None] - values.mean()
        merits = ((scaled_rows(terms, "l2")[0] @ centred) ** 2).sum(axis=0)[varying] / merits
    return varying[_highest(merits, options.top_features)]


def _highest(merits: Vector, count: int) -> Indices:
    """The best first, and the earlier of equals."""
    least = np.partition(merits, -count)[-count] if count < len(merits) else -np.inf
    enough = np.flatnonzero(merits >= least)
    return enough[np.argsort(-merits[enough], kind="stable")[:count]]


def _projected(values: Matrix, known: int, recipe: Recipe, options: Evaluate) -> Matrix:
    if options.space == "values":
        return values
    count = max(1, min(options.axes, known - 1, values.shape[1] - (options.space == "ca")))
    if options.space == "pca":
        centred = values - values[:known].mean(axis=0)
        return centred @ leading_axes(centred[:known], count, seed=recipe.seed)
    amounts = np.maximum(np.exp2(values) - recipe.normalize.pseudocount if recipe.normalize.log2 else values, 0)
    # A map on the page is held to three dimensions, and a model is not.
    wanted = Ca.model_construct(method="ca", dimensions=count)
    drawn = ca.embed(amounts[:known], wanted, seed=recipe.seed, journal=Journal())
    # An object lies at the mean of the features' standard coordinates, weighted by its profile.
    spreads = np.sqrt(drawn.facts["inertia"])
    real = spreads > 1e-7 * spreads[0]
    if not real.any():
        return np.zeros((len(values), 1))
    standard = drawn.by_attribute["ca_features"][:, real] / spreads[real]
    # In units of the first axis: the coordinates themselves are so small that a usual cost would fit nothing.
    return scaled_rows(amounts, "sum")[0] @ standard / spreads[0]
