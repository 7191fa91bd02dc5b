from dataclasses import dataclass, field
from typing import Any

from analytics.table import Matrix


@dataclass(frozen=True)
class Embedding:
    """`facts` go into the summary. Each of `by_attribute` has a row per attribute and becomes a file of that name."""

    coordinates: Matrix
    facts: dict[str, Any] = field(default_factory=dict)
    by_attribute: dict[str, Matrix] = field(default_factory=dict)
