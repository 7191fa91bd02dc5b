"""Finds the times of a time course's samples."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from analytics.phrases import quoted
from analytics.read.vocabulary import OUTCOME, TIME
from analytics.table import Vector

FEWEST_TIMES, MOST_TIMES = 4, 200
MINUTES = {"minutes": 1, "hours": 60, "days": 1440, "weeks": 10080}
_NUMBER, _UNIT = r"\d{1,9}(?:\.\d{1,9})?", r"min(?:ute)?s?|h(?:ours?|rs?|p[if])?|d(?:ays?|p[if])?|w(?:ee)?ks?"
IN_A_CELL = re.compile(rf"(?i)(?:t|zt|ct)?(?P<before>{_UNIT})?[ _]?(?P<number>-?{_NUMBER}) ?(?P<after>{_UNIT})?")
# A name must spell its unit, since T1 may be a tumour, D1 a donor and 1H a well. Neither 0,5h nor 0_5h is five hours.
IN_A_NAME = re.compile(
    r"(?<![A-Za-z\d])(?<!\d[.,])(?<!^0_)(?<!\D0_)"
    rf"(?:(?P<before>(?i:day|week|hour))_?|ZT|t?(?={_NUMBER}(?:{_UNIT})(?![A-Za-z\d])))"
    rf"(?P<number>{_NUMBER})(?P<after>{_UNIT})?(?![A-Za-z\d])"
)
# What a column named "status" holds in a table of survival.
FATE = r"(?i)^(?:[012]|dead|deceased|alive|living|censored)$"


@dataclass(frozen=True)
class TimeCourse:
    """`times` has one for each sample. `unit` is empty unless they spell it. `source` says where they were found."""

    times: Vector
    unit: str
    name: str
    source: str

    @property
    def title(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def with_unit(self, amount: str) -> str:
        return f"{amount} {self.unit.removesuffix('s' * (amount == '1'))}".rstrip()


def time_course_of(samples: pl.DataFrame) -> TimeCourse | None:
    """From a column that is named for time, else from the samples' names. A patient's time to an event is neither."""
    ids, *columns = samples.get_columns()
    if any(map(_is_outcome, columns)):
        return None
    # CT is circadian time, and Ct a qPCR's threshold cycle.
    for column in (it for it in columns if it.name in TIME or it.name == "CT"):
        if found := _times([IN_A_CELL.fullmatch((cell or "").strip()) for cell in column]):
            return TimeCourse(*found, column.name, f"the annotation {quoted(column.name)}")
    if found := _times(_varying_time([list(IN_A_NAME.finditer(name)) for name in ids])):
        return TimeCourse(*found, "Time", "the samples’ names")
    return None


def _is_outcome(column: pl.Series) -> bool:
    return column.name in OUTCOME or (column.name.lower() == "status" and column.str.contains(FATE).all())


def _varying_time(by_name: list[list[re.Match[str]]]) -> list[re.Match[str] | None]:
    """Names such as 8wk_6h hold two times. If both vary, neither tells the order."""
    if len(set(map(len, by_name))) > 1:
        return []
    varying = [matches for matches in zip(*by_name, strict=True) if len({match[0] for match in matches}) > 1]
    return list(varying[0]) if len(varying) == 1 else []


def _times(matches: list[re.Match[str] | None]) -> tuple[Vector, str] | None:
    """In the smallest of their units. Among times that have a unit, only zero can do without."""
    found = list(filter(None, matches))
    if len(found) < len(matches):
        return None
    times = np.array([float(match["number"]) for match in found])
    initials = [(match["after"] or match["before"] or "")[:1].lower() for match in found]
    units = [next((unit for unit in MINUTES if unit[0] == initial), "") for initial in initials]
    if smallest := min(filter(None, units), key=MINUTES.__getitem__, default=""):
        if any(time and not unit for time, unit in zip(times, units, strict=True)):
            return None
        times = times * [MINUTES[unit or smallest] for unit in units] / MINUTES[smallest]
    return (times, smallest) if FEWEST_TIMES <= len(np.unique(times)) <= MOST_TIMES else None
