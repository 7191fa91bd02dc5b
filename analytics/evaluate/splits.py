"""The schemes: how objects are dealt into training and test sets. No unit is ever on both sides."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from analytics.evaluate.target import Target
from analytics.evaluate.units import renumbered
from analytics.recipe.evaluate import Evaluate
from analytics.table import Indices, Mask


class Split(NamedTuple):
    """`train` may repeat objects. `validation` marks those of `train` on which a model is tuned."""

    train: Indices
    test: Indices
    validation: Mask | None = None


class Splits(NamedTuple):
    """Made one at a time, since all of a leave-one-out would take the square of the objects."""

    rounds: int
    make: Callable[[int], Split]


def splits_for(target: Target, units: Indices, options: Evaluate, seed: int) -> Splits:
    def random(number: int = 0) -> np.random.Generator:
        return np.random.default_rng([seed, number])

    match options.scheme:
        case "bootstrap":
            return Splits(options.repeats, lambda number: _bootstrap(target, units, random(number)))
        case "montecarlo":
            share = options.test_share
            return Splits(options.repeats, lambda number: _testing(_held_out(target, units, share, random(number))))
        case "threeway":
            return Splits(1, lambda _: _three_ways(target, units, options, random()))
    folds = units if options.scheme == "loo" else folds_of(target, units, options.folds, random())
    return Splits(int(folds.max()) + 1, lambda number: _testing(folds == number))


def folds_of(target: Target, units: Indices, count: int, random: np.random.Generator) -> Indices:
    """Each object's fold. With fewer units than `count`, there are as many folds as units."""
    return _places(target, units, random) % count


def _places(target: Target, units: Indices, random: np.random.Generator) -> Indices:
    """Where each object's unit stands in a queue that is sorted by stratum, and otherwise shuffled."""
    units = renumbered(units)
    strata = np.bincount(units, target.strata) / np.bincount(units)
    return np.argsort(np.lexsort([random.random(len(strata)), strata]))[units]


def _held_out(target: Target, units: Indices, share: float, random: np.random.Generator) -> Mask:
    """Even steps along the queue from a random start: stratified, and every unit is as likely to be taken."""
    places = _places(target, units, random)
    queue = int(places.max()) + 1
    taken = min(max(round(share * queue), 1), queue - 1)
    return np.isin(places, ((np.arange(taken) + random.random()) * queue / taken).astype(np.intp))


def _testing(tested: Mask) -> Split:
    return Split(np.flatnonzero(~tested), np.flatnonzero(tested))


def _three_ways(target: Target, units: Indices, options: Evaluate, random: np.random.Generator) -> Split:
    train, test, _ = _testing(_held_out(target, units, options.test_share, random))
    share = options.validation_share / (1 - options.test_share)
    return Split(train, test, _held_out(target.of(train), units[train], share, random))


def _bootstrap(target: Target, units: Indices, random: np.random.Generator) -> Split:
    """A draw that leaves nothing to test, or nothing to tell apart, is made again."""
    count = int(units.max()) + 1
    while True:
        times = np.bincount(random.integers(count, size=count), minlength=count)[units]
        if not times.all() and np.ptp(target.values[times > 0]) > 0:
            return Split(np.repeat(np.arange(len(units)), times), np.flatnonzero(times == 0))
