"""What the reader is given."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class InputFile:
    """A file on disk. `name` is what its owner calls it, perhaps with folders; it is never used as a path."""

    name: str
    path: Path

    @property
    def parts(self) -> list[str]:
        """The folders in the name, then the base name."""
        return self.name.replace("\\", "/").split("/")

    @property
    def base_name(self) -> str:
        return self.parts[-1]


type Input = InputFile | pd.DataFrame
# What a caller in Python may pass for one.
type Given = pd.DataFrame | str | os.PathLike[str]


@dataclass(frozen=True)
class Inputs:
    tables: list[Input]
    samples: Input | None = None
    gene_info: Input | None = None
    gene_sets: Input | None = None
    # A second table, whose objects the evaluated model labels.
    to_label: Input | None = None
    # The tree.tsv of a run that differed only in k, which spares building the tree again.
    tree: InputFile | None = None
