"""The Python interface: pandas in, pandas out."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import scipy.linalg  # noqa: F401  (a run can hold to one thread only a BLAS that is loaded before it)

from analytics.analysis import Analysis
from analytics.journal import Journal, ProgressListener
from analytics.pipeline import run
from analytics.read.inputs import Given, Input, InputFile, Inputs
from analytics.recipe import Recipe, parse_recipe
from analytics.report.files import write_result
from analytics.report.summary import summary_of
from analytics.report.tables import result_tables


@dataclass(frozen=True, repr=False)
class Result:
    """`tables` holds each result file as a DataFrame indexed by ID, under the file's name without `.tsv`."""

    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]
    recipe: Recipe
    _analysis: Analysis

    def write(self, folder: str | os.PathLike[str], *, figures: bool = True) -> None:
        """Write the files that `corazon run` would. Without `figures`, the SVG files and the report are left out."""
        write_result(self._analysis, Path(folder), figures=figures)

    def __repr__(self) -> str:
        return f"<Result with tables {', '.join(self.tables)}>"


def analyse(
    table: Given | Sequence[Given],
    recipe: Mapping[str, Any] | Recipe | None = None,
    *,
    samples: Given | None = None,
    gene_info: Given | None = None,
    gene_sets: Given | None = None,
    to_label: Given | None = None,
    on_progress: ProgressListener | None = None,
) -> Result:
    """Run a recipe, by default the recommended one, on a DataFrame of genes by samples or on files.

    The DataFrame is not changed. Raises InputError when the table or the recipe cannot be used.
    """
    parsed = parse_recipe({"preset": "recommended"} if recipe is None else recipe)
    inputs = Inputs(
        [_as_input(table)]
        if isinstance(table, pd.DataFrame | str | os.PathLike)
        else [_as_input(part) for part in table],
        samples=None if samples is None else _as_input(samples),
        gene_info=None if gene_info is None else _as_input(gene_info),
        gene_sets=None if gene_sets is None else _as_input(gene_sets),
        to_label=None if to_label is None else _as_input(to_label),
    )
    analysis = run(inputs, parsed, Journal(on_progress))
    tables = {name: frame.to_pandas().set_index(frame.columns[0]) for name, frame in result_tables(analysis).items()}
    return Result(tables, summary_of(analysis), analysis.recipe, analysis)


def _as_input(given: Given) -> Input:
    return given if isinstance(given, pd.DataFrame) else InputFile(os.fspath(given), Path(given))
