from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from analytics.journal import Journal
from analytics.table import Matrix


@dataclass(frozen=True)
class Embedding:
    """`facts` go into the summary. Each of `by_attribute` has a row per attribute and becomes a file of that name."""

    coordinates: Matrix
    facts: dict[str, Any] = field(default_factory=dict)
    by_attribute: dict[str, Matrix] = field(default_factory=dict)
    # For some pairs, by rising distance: that distance, what the method aimed for, and the distance on the map.
    shepard: Matrix | None = None


class Cost(NamedTuple):
    """What a method takes beyond the table itself. Seconds are a rough figure for two cores."""

    bytes: float
    seconds: float


def seconds_for_pairs(count: int, attributes: int) -> float:
    """To measure every distance once."""
    return count**2 * (1e-9 + attributes * 5e-11)


def fixed_signs(axes: Matrix) -> Matrix:
    """Each column turned so that its largest entry is positive."""
    sizes = np.abs(axes)
    # Of entries that are equal but for rounding, as with two samples, the first decides on every machine.
    largest = (sizes >= sizes.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    return axes * np.sign(axes[largest, np.arange(axes.shape[1])])


def with_columns(axes: Matrix, count: int) -> Matrix:
    """Padded with zeros, for data that has fewer dimensions than were asked for."""
    return np.pad(axes, [(0, 0), (0, count - axes.shape[1])])


def few_enough[Number: (int, float)](wanted: Number, most: Number, what: str, journal: Journal) -> Number:
    if wanted > most:
        journal.note(f"{what} came down from {wanted:g} to {most:.3g}, since there are so few objects.")
    return min(wanted, most)
