"""What the reader gives back."""

from dataclasses import dataclass
from typing import Literal

from analytics.recipe.read import Read
from analytics.table import Table

Role = Literal["id", "length", "annotation", "sample", "ignored"]


@dataclass(frozen=True)
class Column:
    """A column as the file has it. The read options accept `name`; `first_cells` are for the preview."""

    name: str
    role: Role
    first_cells: list[str]


@dataclass(frozen=True)
class Reading:
    table: Table
    # The options as given, with the kind, the orientation and the rule for missing values filled in.
    options: Read
    notes: list[str]
    columns: list[Column]
    # Of each input file's bytes, by the file's name.
    sha256: dict[str, str]
