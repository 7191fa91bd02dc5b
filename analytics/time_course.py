"""Finds the times of a time course's samples, and tells what a profile does over them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from analytics.phrases import quoted
from analytics.read.vocabulary import OUTCOME, TIME
from analytics.table import Vector

FEWEST_TIMES, MOST_TIMES = 4, 200
MINUTES = {"min": 1, "h": 60, "d": 1440, "w": 10080}
UNIT_NAMES = {"min": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_NUMBER, _UNIT = r"\d{1,9}(?:\.\d{1,9})?", r"min(?:ute)?s?|h(?:ours?|rs?|p[if])?|d(?:ays?|p[if])?|w(?:ee)?ks?"
IN_A_CELL = re.compile(rf"(?i)(?:t|zt|ct)?(?P<before>{_UNIT})?[ _]?(?P<number>-?{_NUMBER}) ?(?P<after>{_UNIT})?")
# A name must spell its unit, since T1 may be a tumour, D1 a donor and 1H a well.
IN_A_NAME = re.compile(
    rf"(?<![A-Za-z\d])(?<!\d\.)(?:(?P<before>(?i:day|week|hour))_?|ZT|t?(?={_NUMBER}(?:{_UNIT})(?![A-Za-z\d])))"
    rf"(?P<number>{_NUMBER})(?P<after>{_UNIT})?(?![A-Za-z\d])"
)

FEWEST_TIMES_FOR_A_CYCLE = 8
# One rise and fall is a pulse. A cycle must be seen to start again.
FEWEST_CYCLES, FEWEST_STEPS_PER_CYCLE = 1.5, 4
PERIODS_TRIED = 200
LEAST_SHARE, CHANCE = 0.4, 0.05
STEADY_CORRELATION = 0.8


@dataclass(frozen=True)
class TimeCourse:
    """`times` has one for each sample. `source` says in words where they were found."""

    times: Vector
    title: str
    source: str


class Cycle(NamedTuple):
    period: float
    first_peak: float


def time_course_of(samples: pl.DataFrame) -> TimeCourse | None:
    """From a column that is named for time, else from the samples' names. A patient's time to an event is neither."""
    ids, *columns = samples.get_columns()
    if any(column.name in OUTCOME for column in columns):
        return None
    for column in columns:
        if column.name in TIME and (found := _times([IN_A_CELL.fullmatch((cell or "").strip()) for cell in column])):
            return TimeCourse(found[0], column.name + found[1], f"the annotation {quoted(column.name)}")
    if found := _times([IN_A_NAME.search(name) for name in ids]):
        return TimeCourse(found[0], f"Time{found[1]}", "the samples’ names")
    return None


def _times(matches: list[re.Match[str] | None]) -> tuple[Vector, str] | None:
    """In the smallest of their units, which is given in brackets."""
    found = list(filter(None, matches))
    if len(found) < len(matches):
        return None
    times = np.array([float(match["number"]) for match in found])
    spelled = [(match["after"] or match["before"] or "").lower() for match in found]
    units = [next((unit for unit in MINUTES if text.startswith(unit)), "") for text in spelled]
    if smallest := min(filter(None, units), key=MINUTES.__getitem__, default=""):
        times *= np.array([MINUTES[unit or smallest] for unit in units]) / MINUTES[smallest]
    if not FEWEST_TIMES <= len(np.unique(times)) <= MOST_TIMES:
        return None
    return times, f" ({UNIT_NAMES[smallest]})" if smallest else ""


def cycle_of(times: Vector, profile: Vector) -> Cycle | None:
    """The sine wave that fits best over a straight line (a cosinor), if it is much of the profile and repeats.

    The times are distinct and in order. The wave must also fit better than any period would fit noise.
    """
    since = times - times[0]
    shortest, span = FEWEST_STEPS_PER_CYCLE * float(np.median(np.diff(times))), float(since[-1])
    if len(times) < FEWEST_TIMES_FOR_A_CYCLE or shortest > span / FEWEST_CYCLES or not np.ptp(profile):
        return None
    profile = (profile - profile.mean()) / np.ptp(profile)

    periods = 1 / np.linspace(1 / span, 1 / shortest, PERIODS_TRIED)
    angles = 2 * np.pi * since / periods[:, None]
    designs = np.stack(np.broadcast_arrays(1, since / span, np.sin(angles), np.cos(angles)), axis=-1)
    coefficients = np.linalg.pinv(designs) @ profile
    residuals = np.square(profile - np.einsum("ptc,pc->pt", designs, coefficients)).sum(axis=1)
    best = residuals.argmin()
    left, (sine, cosine), period = residuals[best], coefficients[best, 2:], float(periods[best])
    around_the_line = np.square(profile - np.polyval(np.polyfit(since / span, profile, 1), since / span)).sum()
    if period > span / FEWEST_CYCLES or around_the_line - left < LEAST_SHARE * (profile @ profile):
        return None
    # The F-test of the wave's two terms, times about the number of periods that can be told apart.
    if 2 * span / shortest * (left / around_the_line) ** ((len(times) - 4) / 2) > CHANCE:
        return None
    return Cycle(period, float(times[0] + np.arctan2(sine, cosine) / (2 * np.pi) % 1 * period))


def trend_in_words(times: Vector, profile: Vector) -> str:
    """Of a profile that does not cycle."""
    if not (extent := np.ptp(profile)):
        return "Stays level"
    correlation = np.corrcoef(np.arange(len(times)), (profile - profile.mean()) / extent)[0, 1]
    if abs(correlation) >= STEADY_CORRELATION:
        return "Rises" if correlation > 0 else "Falls"
    furthest = np.abs(profile - np.median(profile)).argmax()
    return f"{'Highest' if profile[furthest] > np.median(profile) else 'Lowest'} at {times[furthest]:g}"
