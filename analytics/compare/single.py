"""Single tests: z for a mean, t for two groups, and a proportion. Each answers in a sentence, with an interval."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import betainc, betaincinv, stdtr, stdtrit

from analytics.compare.plain import difference_of_means
from analytics.compare.typed import typed_numbers
from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.recipe.tools import TESTS, ProportionTest, SingleTest, TTest, ZTest, called, checked
from analytics.table import Vector

# The usual rules of thumb for the normal approximation. Below them, the exact test takes its place.
LARGE_SAMPLE, LEAST_EXPECTED = 30, 5
RELATIONS = {"two_sided": "differs from", "less": "is lower than", "greater": "is higher than"}
T_TESTS = {"welch": "Welch’s t-test", "student": "Student’s t-test", "paired": "Paired t-test"}


@dataclass(frozen=True)
class Outcome:
    """`seen` leads up to the estimate in a sentence. The `claim` has a gap for the direction."""

    test: str
    seen: str
    claim: str
    estimate: float
    statistic: float
    interval: tuple[float, float]
    # Infinite for a z statistic.
    freedom: float = np.inf
    # The chances of at most, and of at least, what was seen, where they do not follow from the statistic.
    exact_tails: tuple[float, float] | None = None


def single_test(name: str, /, **options: Any) -> dict[str, Any]:
    """Run the test "z", "t" or "proportion". Raises InputError when the options cannot be used."""
    if name not in TESTS:
        raise InputError(f"There is no test {quoted(name)}. Choose from {', '.join(TESTS)}.")
    notes: list[str] = []
    match given := checked(TESTS[name], options):
        case ZTest():
            outcome = _of_mean(given, notes)
        case TTest():
            outcome = _of_groups(given, notes)
        case ProportionTest():
            outcome = _of_proportion(given, notes)
    below, above = outcome.exact_tails or (float(stdtr(outcome.freedom, side * outcome.statistic)) for side in (1, -1))
    p_values = {"two_sided": min(2 * below, 2 * above, 1.0), "less": below, "greater": above}
    low, high = outcome.interval
    interval = [None if given.alternative == "less" else low, None if given.alternative == "greater" else high]
    return {
        "test": outcome.test,
        "sentence": _sentence(outcome, given, p_values[given.alternative]),
        "estimate": float(outcome.estimate),
        "interval": [None if end is None else float(end) for end in interval],
        "statistic": float(outcome.statistic),
        "freedom": float(outcome.freedom) if np.isfinite(outcome.freedom) else None,
        "p": p_values[given.alternative],
        "p_values": p_values,
        "notes": notes,
    }


def _of_mean(given: ZTest, notes: list[str]) -> Outcome:
    mean, size, sd, freedom = given.sample_mean, given.size, given.sd, np.inf
    if given.values is not None:
        if mean is not None or size is not None:
            raise InputError("Give either the values, or their mean and the sample size, but not both.")
        values = _present(typed_numbers(given.values, "Values", notes), "Values", 1 if sd else 2, notes)
        mean, size = values.mean(), len(values)
        if sd is None:
            sd = _spread(values, "The values")
            notes.append(f"The standard deviation, {sd:.4g}, comes from the values.")
            if size < LARGE_SAMPLE:
                freedom = size - 1
                notes.append(f"With under {LARGE_SAMPLE} values z would then overstate the evidence, so t is used.")
    if mean is None or size is None or sd is None:
        raise InputError("Give the values; or else the sample mean, the sample size and the standard deviation.")
    error = sd / np.sqrt(size)
    if not abs(mean - given.mean) < error * 1e100:
        raise InputError(f"{called(ZTest, 'sd')} is too small to compute with. Check its unit.")
    seen, claim = f"The mean of {counted(size, 'value')} is", f"the true mean {{}} {given.mean:.10g}"
    test = f"{'t' if np.isfinite(freedom) else 'z'}-test for a mean"
    return Outcome(test, seen, claim, mean, (mean - given.mean) / error, _around(mean, error, given, freedom), freedom)


def _of_groups(given: TTest, notes: list[str]) -> Outcome:
    boxes = ("First group", "Second group")
    first, second = typed_numbers(given.first, boxes[0], notes), typed_numbers(given.second, boxes[1], notes)
    if given.test == "paired":
        if len(first) != len(second):
            raise InputError(
                f"The first group has {counted(len(first), 'value')} and the second {len(second):,}, so they do not "
                "pair up. Write NA for a missing value, or choose another test."
            )
        changes = _present(first - second, "Pairs", 2, notes)
        difference, freedom = changes.mean(), len(changes) - 1.0
        rounding = np.nanmax(np.abs([first, second]))
        error = _spread(changes, "The differences within the pairs", rounding) / np.sqrt(len(changes))
        seen = f"Over {counted(len(changes), 'pair')}, the first value minus the second is on average"
    else:
        first, second = _present(first, boxes[0], 2, notes), _present(second, boxes[1], 2, notes)
        [difference], [error], [freedom] = difference_of_means(
            first[None], second[None], pooled=given.test == "student"
        )
        if np.isnan(error):
            raise InputError(
                "The values do not vary within either group, so there is nothing to judge a difference by."
            )
        seen = (
            f"The first group’s mean is {first.mean():.4g} ({counted(len(first), 'value')}) and the second’s "
            f"{second.mean():.4g} ({counted(len(second), 'value')}), a difference of"
        )
    claim, interval = "the first group’s true mean {} the second’s", _around(difference, error, given, freedom)
    return Outcome(T_TESTS[given.test], seen, claim, difference, difference / error, interval, freedom)


def _of_proportion(given: ProportionTest, notes: list[str]) -> Outcome:
    """The score test and Wilson's interval. The finite-population correction acts as a larger sample."""
    count, size, supposed = given.count, given.size, given.proportion
    if count > size:
        raise InputError(f"The count, {count:,}, cannot be larger than the sample size, {size:,}.")
    worth = float(size)
    if given.population is not None:
        if given.population <= size:
            raise InputError(
                f"{called(ProportionTest, 'population')} must be above the sample size, {size:,}. If the sample is the "
                "whole population, its proportion is known and needs no test."
            )
        worth *= (given.population - 1) / (given.population - size)
    share, z = count / size, _reach(given, np.inf)
    half = z * np.sqrt(share * (1 - share) / worth + (z / worth / 2) ** 2)
    low, high = ((share + z**2 / worth / 2 + side * half) / (1 + z**2 / worth) for side in (-1, 1))
    outcome = Outcome(
        "z-test for a proportion",
        f"{count:,} of {size:,} is a proportion of",
        f"the true proportion {{}} {supposed:.10g}",
        share,
        (share - supposed) / np.sqrt(supposed * (1 - supposed) / worth),
        (low if count else 0, high if count < size else 1),
    )
    if size * min(supposed, 1 - supposed) < LEAST_EXPECTED:
        return _exactly(outcome, given, notes)
    if given.population is not None:
        notes.append(f"The finite-population correction multiplies the standard error by {np.sqrt(size / worth):.4g}.")
    return outcome


def _exactly(rough: Outcome, given: ProportionTest, notes: list[str]) -> Outcome:
    """The binomial tails, and Clopper and Pearson's interval."""
    having, lacking, tail = given.count, given.size - given.count, _tail(given)
    cautious = " It makes no use of the population’s size, and so errs on the side of caution." * bool(given.population)
    notes.append(
        f"Fewer than {LEAST_EXPECTED} are expected with the trait, or without it, so the test is exact.{cautious}"
    )
    below = betainc(lacking, having + 1, 1 - given.proportion) if lacking else 1
    above = betainc(having, lacking + 1, given.proportion) if having else 1
    low = betaincinv(having, lacking + 1, tail) if having else 0
    high = betaincinv(having + 1, lacking, 1 - tail) if lacking else 1
    exact_tails = float(below), float(above)
    return replace(rough, test="Exact binomial test", statistic=having, interval=(low, high), exact_tails=exact_tails)


def _present(values: Vector, box: str, least: int, notes: list[str]) -> Vector:
    present = values[~np.isnan(values)]
    if len(present) < least:
        raise InputError(f"{box}: the test needs at least {least}, and has {len(present)}.")
    if len(present) < len(values):
        notes.append(f"{box}: left out {len(values) - len(present):,} as missing.")
    return present


def _spread(values: Vector, what: str, size: float = 0) -> float:
    """The standard deviation, unless it is mere rounding in numbers of their own size, or of `size`."""
    if (sd := values.std(ddof=1)) <= 10 * np.finfo(float).eps * max(size, np.abs(values).max()):
        raise InputError(f"{what} are all the same, so there is nothing to judge a difference by.")
    return float(sd)


def _tail(given: SingleTest) -> float:
    """The chance beyond one end of the interval."""
    return (1 - given.confidence) / (2 if given.alternative == "two_sided" else 1)


def _reach(given: SingleTest, freedom: float) -> float:
    """How many standard errors the interval reaches."""
    return -stdtrit(freedom, _tail(given))


def _around(estimate: float, error: float, given: SingleTest, freedom: float) -> tuple[float, float]:
    half = _reach(given, freedom) * error
    return estimate - half, estimate + half


def _sentence(outcome: Outcome, given: SingleTest, p: float) -> str:
    # Enough digits for the interval's ends to differ, however far from zero they lie.
    low, high = outcome.interval
    digits = next((digits for digits in range(4, 16) if high - low > abs(outcome.estimate) * 10 ** (2 - digits)), 4)
    estimate, start, end = (f"{value:z,.{digits}g}" for value in (outcome.estimate, low, high))
    interval = {"two_sided": f"{start} to {end}", "less": f"at most {end}", "greater": f"at least {start}"}
    statistic = "exact test" if outcome.exact_tails else f"z = {outcome.statistic:z.4g}"
    if np.isfinite(outcome.freedom):
        statistic = f"t = {outcome.statistic:z.4g} on {round(outcome.freedom, 1):,g} degrees of freedom"
    level = 1 - given.confidence
    return (
        f"{outcome.seen} {estimate} ({100 * given.confidence:g}% interval: {interval[given.alternative]}). At the "
        f"{100 * level:g}% level, this {'is evidence' if p < level else 'is not enough to show'} that "
        f"{outcome.claim.format(RELATIONS[given.alternative])} ({statistic}, p {f'= {p:.3g}' if p else '< 1e-300'})."
    )
