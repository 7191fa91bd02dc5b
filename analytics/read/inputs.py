"""What the reader is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class InputFile:
    """A file on disk. `name` is what its owner calls it, perhaps with folders; it is never used as a path."""

    name: str
    path: Path


Input: TypeAlias = "InputFile | pd.DataFrame"


@dataclass(frozen=True)
class Inputs:
    tables: list[Input]
    samples: "Input | None" = None
    gene_info: "Input | None" = None
