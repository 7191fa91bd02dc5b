"""Leaving out each unit's predictions in turn (Quenouille 1956; Tukey 1958)."""

from typing import NamedTuple

import numpy as np

from analytics.table import Indices, Mask, Vector


class Jackknife(NamedTuple):
    bias: float
    standard_error: float


def means_without_each(values: Vector | Mask, units: Indices) -> Vector:
    """NaN if there is only one unit."""
    units = np.unique(units, return_inverse=True)[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        return (values.sum() - np.bincount(units, values)) / (len(values) - np.bincount(units))


def standard_error(without_each: Vector) -> float:
    return float(np.sqrt((len(without_each) - 1) * without_each.var()))


def jackknife_of_accuracy(right: Mask, units: Indices) -> Jackknife | None:
    if len(without := means_without_each(right, units)) < 2:
        return None
    bias = (len(without) - 1) * (without.mean() - right.mean())
    return Jackknife(round(float(bias), 10) + 0.0, standard_error(without))
