"""The Python interface: pandas in, pandas out."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from analytics.analysis import Analysis
from analytics.journal import Journal, ProgressListener
from analytics.pipeline import analyse_reading, read
from analytics.read.inputs import Input, InputFile, Inputs
from analytics.recipe import Recipe, parse_recipe
from analytics.report.files import write_files
from analytics.report.summary import summary_of
from analytics.report.tables import result_tables


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` holds each result file as a DataFrame indexed by ID, under the file's name without `.tsv`."""

    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]
    recipe: Recipe
    _analysis: Analysis

    def write(self, folder: str | os.PathLike[str]) -> None:
        """Write the files that `corazon run` would."""
        write_files(self._analysis, Path(folder))

    def __repr__(self) -> str:
        return f"<Result with tables {', '.join(self.tables)}>"


def analyse(
    table: pd.DataFrame | str | os.PathLike[str],
    recipe: Mapping[str, Any] | Recipe | None = None,
    *,
    on_progress: ProgressListener | None = None,
) -> Result:
    """Run a recipe, by default the recommended one, on a DataFrame of genes by samples or on a file.

    The DataFrame is not changed. Raises InputError when the table or the recipe cannot be used.
    """
    parsed = parse_recipe({"preset": "recommended"} if recipe is None else recipe)
    journal = Journal(on_progress)
    analysis = analyse_reading(read(Inputs([_as_input(table)]), parsed, journal), parsed, journal)
    tables = {name: frame.to_pandas().set_index(frame.columns[0]) for name, frame in result_tables(analysis).items()}
    return Result(tables, summary_of(analysis), analysis.recipe, analysis)


def _as_input(given: pd.DataFrame | str | os.PathLike[str]) -> Input:
    return given if isinstance(given, pd.DataFrame) else InputFile(os.fspath(given), Path(given))
