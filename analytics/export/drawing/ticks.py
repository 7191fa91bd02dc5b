"""As many labels as an axis of some length can hold. Lengths are in ems."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from analytics.export.drawing.words import LINE, fitted, widest, width_of
from analytics.figures.chart import Axis

type Limits = tuple[float, float]
# Names this close together still do not touch.
NAME_PITCH = 1.1
# Names shrink this far before any is left out. Those that then remain stand further apart.
SMALLEST_NAME, THINNED_PITCH = 0.7, 1.6
GAP = 0.7


@dataclass(frozen=True)
class Ticks:
    """`depth` is how far the labels reach out from the axis, and `overhang` how far past either end of it."""

    places: Sequence[float] = ()
    labels: Sequence[str] = ()
    depth: float = 0
    overhang: float = 0
    turned: bool = False
    size: float = 1


def ticks_of(axis: Axis, limits: Limits, length: float, *, level: bool, room: float) -> Ticks:
    """Names may reach out as far as `room`."""
    if axis.hidden:
        return Ticks()
    if axis.names is not None:
        return _named(axis.names, length, room, level=level)
    return numbered(limits, length, level=level, whole=axis.whole, log=axis.log)


def _named(names: Sequence[str], length: float, room: float, *, level: bool) -> Ticks:
    if level and widest(names) + GAP <= length / len(names):
        return Ticks(range(len(names)), fitted(names, math.inf), LINE)
    size, every = min(1, length / len(names) / NAME_PITCH), 1
    if size < SMALLEST_NAME:
        size, every = 1, math.ceil(len(names) * THINNED_PITCH / length)
    labels = fitted(names, room)[::every]
    return Ticks(range(0, len(names), every), labels, widest(labels) * size, LINE / 2, turned=level, size=size)


def numbered(limits: Limits, length: float, *, level: bool, whole: bool = False, log: bool = False) -> Ticks:
    low, high = sorted(limits)
    slack = (high - low) * 1e-9
    for bins in range(int(np.clip(length / 2, 2, 7)), 0, -1):
        if log:
            places = np.array(
                LogLocator(subs=(1, 2, 5) if high < 300 * low and bins > 3 else (1,)).tick_values(low, high)
            )
        else:
            places = np.array(MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high))
        places = places[(places >= low - slack) & (places <= high + slack)]
        labels = [f"{place:,g}" for place in places] if log else _in_figures(places)
        pitch = length * np.diff(share_of(places, (low, high), log=log)).min(initial=1)
        if pitch >= (widest(labels) + GAP if level else LINE):
            break
    else:
        places, labels = places[-1:], labels[-1:]
    if not level:
        return Ticks(places.tolist(), labels, widest(labels), LINE / 2)
    shares = share_of(places, limits, log=log)
    overhangs = [width_of(label) / 2 - length * min(at, 1 - at) for label, at in zip(labels, shares, strict=True)]
    return Ticks(places.tolist(), labels, LINE, max([0, *overhangs]))


def share_of(values: np.ndarray, limits: Limits, *, log: bool = False) -> np.ndarray:
    """How far along the axis the values lie, from 0 to 1."""
    start, end = np.log(limits) if log else limits
    return ((np.log(values) if log else values) - start) / (end - start)


def _in_figures(places: np.ndarray) -> list[str]:
    largest = np.abs(places).max(initial=0) or 1
    last_digit = math.floor(math.log10(np.diff(places).min(initial=largest)) + 0.01)
    if 1e-4 <= largest < 1e9:
        return [f"{place:z,.{max(0, -last_digit)}f}".replace("-", "−") for place in places]
    digits = max(0, math.floor(math.log10(largest)) - last_digit)
    return [f"{place:.{digits}e}".replace("-", "−") if abs(place) > largest * 1e-9 else "0" for place in places]
