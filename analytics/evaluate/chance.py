"""How much of a score may be chance: the evaluation again, with the target shuffled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from analytics.evaluate.problem import Problem
from analytics.evaluate.target import Target
from analytics.evaluate.trials import HeldOut, held_out
from analytics.table import Indices


def permutation_p(problem: Problem, observed: HeldOut, advance: Callable[[float], None]) -> float:
    """How often the whole evaluation does as well with the target shuffled, the real one counted in."""
    count, as_good, own = problem.options.permutations, 1, _loss(problem.target, observed)
    for number in range(count):
        target = shuffled(problem.target, problem.units, np.random.default_rng([problem.recipe.seed, number, 1]))
        found = held_out(replace(problem, target=target))
        advance((number + 1) / count)
        as_good += _loss(target, found) <= own * (1 + 1e-12)
    return as_good / (count + 1)


def shuffled(target: Target, units: Indices, random: np.random.Generator) -> Target:
    """Units of one value, such as a donor's samples, swap it whole. Mixed ones, such as pairs, shuffle their own."""
    values, first = target.values.copy(), np.unique(units, return_index=True)[1]
    own = values[first]
    pure = np.bincount(units, values != own[units]) == 0
    own[pure] = random.permutation(own[pure])
    values[np.argsort(units, kind="stable")] = target.values[np.lexsort([random.random(len(units)), units])]
    return replace(target, values=np.where(pure[units], own[units], values))


def _loss(target: Target, found: HeldOut) -> float:
    return float(target.of(found.objects).losses(found.answers.predicted).mean())
