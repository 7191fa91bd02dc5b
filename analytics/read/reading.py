"""What the reader gives back."""

from dataclasses import dataclass, field
from typing import Literal

from analytics.recipe.read import Read
from analytics.table import Table

type Role = Literal["id", "length", "annotation", "sample", "ignored"]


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
    # What read.sheet and read.layer could name, by "sheet" and "layer".
    choices: dict[str, list[str]] = field(default_factory=dict)
    # The samples are single cells, whatever the kind of their values.
    cells: bool = False
    # The reason for each gene that an option or a rule removed from the table, by its ID.
    dropped: dict[str, str] = field(default_factory=dict)
