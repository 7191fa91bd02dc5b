"""Small seeded tables, and short ways to run them."""

import warnings

import numpy as np
import pandas as pd
from hypothesis import settings

import analytics

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)


def frame(values, **annotation):
    values = np.asarray(values, dtype=float)
    index = pd.Index([f"g{row}" for row in range(len(values))], name="gene")
    table = pd.DataFrame(values, index=index, columns=[f"s{column}" for column in range(values.shape[1])])
    return pd.concat([pd.DataFrame(annotation, index=index), table], axis=1)


def distance_frame(distances):
    names = [f"o{number}" for number in range(len(distances))]
    return pd.DataFrame(distances, index=names, columns=names)


def counts(genes=60, samples=6, *, mean=200, seed=0):
    rng = np.random.default_rng(seed)
    means = rng.lognormal(0, 1.2, (genes, 1)) * rng.uniform(0.4, 2.5, samples) * mean
    return rng.negative_binomial(3, 3 / (3 + means)).astype(float)


def cloud(objects=40, attributes=6, *, seed=0):
    return np.random.default_rng(seed).normal(size=(objects, attributes))


def blobs(sizes=(30, 20, 10)):
    """Well separated groups, and each point's group counted from 1."""
    groups = np.repeat(np.arange(len(sizes)), sizes)
    return cloud(len(groups), len(sizes)) + 20 * np.eye(len(sizes))[groups], groups + 1


def run(table, **recipe):
    """The Python call. A warning would reach the user's terminal, so here it is an error."""
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        return analytics.analyse(table if isinstance(table, pd.DataFrame) else frame(table), recipe)


def normalized(table, **options):
    return run(table, normalize=options).tables["normalized"].to_numpy()


def notes(result):
    return " ".join(result.summary["notes"])


def partition(labels):
    """The labels renumbered by first appearance, so that equal partitions compare equal."""
    return pd.factorize(np.ravel(labels))[0].tolist()


def run_with_sheet(values, sheet, **recipe):
    """Logged values, unless the recipe says otherwise, and a sample sheet given as its columns."""
    table = frame(values)
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        recipe = {"read": {"kind": "logged"}} | recipe
        return analytics.analyse(table, recipe, samples=pd.DataFrame(sheet, index=table.columns))


def normalized_with_sheet(values, sheet, **options):
    return run_with_sheet(values, sheet, normalize=options).tables["normalized"].to_numpy()
