import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl

from analytics.analysis import Analysis
from analytics.export.drawers import Draw
from analytics.journal import Journal
from analytics.phrases import listed
from analytics.report.summary import summary_of
from analytics.report.tables import result_tables
from analytics.table import made_unique

FORMULA = r"^[=+\-@]"
NUMBER = r"^[+\-](\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?$"


def write_files(analysis: Analysis, folder: Path) -> None:
    journal = analysis.journal
    folder.mkdir(parents=True, exist_ok=True)
    with journal.stage("write", "Writing the results", until=1):
        tables = result_tables(analysis)
        for name, table in _without_formulas(tables, journal).items():
            write_table(table, folder / f"{name}.tsv")
        write_json(analysis.recipe.model_dump(mode="json"), folder / "recipe.json")
    files = [*(f"{name}.tsv" for name in tables), "recipe.json", "summary.json"]
    write_json(summary_of(analysis) | {"files": files}, folder / "summary.json")


def write_result(analysis: Analysis, folder: Path, *, figures: bool, processes: Sequence[Draw] = ()) -> None:
    """All that a run without a server leaves. Without `figures`, nothing that draws is even loaded."""
    write_files(analysis, folder)
    if figures:
        from analytics.export.folder import write_figures

        names = write_figures(analysis, folder, processes)
        summary = json.loads((folder / "summary.json").read_bytes())
        write_json(summary | {"files": [*summary["files"], *names]}, folder / "summary.json")


def write_table(table: pl.DataFrame, path: Path) -> None:
    table.write_csv(path, separator="\t", null_value="NA")


def write_json(content: Any, path: Path) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n", encoding="utf-8")


def _without_formulas(tables: dict[str, pl.DataFrame], journal: Journal) -> dict[str, pl.DataFrame]:
    """Put an apostrophe before any text that a spreadsheet would run."""
    guarded: list[str] = []

    def guard(text: pl.Series) -> pl.Series:
        runs = text.str.contains(FORMULA) & ~text.str.contains(NUMBER)
        if not runs.any():
            return text
        guarded.extend(text.filter(runs).unique(maintain_order=True))
        return ("'" + text).zip_with(runs.fill_null(False), text)

    safe = {}
    for name, table in tables.items():
        # Guarded without their names, since polars takes a heading such as ^a$ for a pattern.
        columns = [guard(column.alias("")) if column.dtype == pl.String else column for column in table]
        safe[name] = pl.DataFrame(dict(zip(made_unique(guard(pl.Series(table.columns))), columns, strict=True)))
    if guarded:
        journal.note(
            "In the result files, text that a spreadsheet would run as a formula has a leading apostrophe: "
            f"{listed(list(dict.fromkeys(guarded)))}."
        )
    return safe
