import json
from pathlib import Path
from typing import Annotated

import typer

import analytics

CELLS = "The four cells of a confusion matrix, in place of FILE"


def score(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A table with a row per prediction.")] = None,
    actual: Annotated[str | None, typer.Option(metavar="COLUMN", help="The column that holds the truth.")] = None,
    predicted: Annotated[str | None, typer.Option(metavar="COLUMN", help="Classes, scores or numbers.")] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The class to be found; by default the rarer. Scores need it.")
    ] = None,
    threshold: Annotated[float | None, typer.Option(help="Scores from this one up count as positive.")] = None,
    task: Annotated[str | None, typer.Option(metavar="classes|number", help="By default it is guessed.")] = None,
    decimal: Annotated[str | None, typer.Option(metavar=".|,", help="Settles numbers like 1,200.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="Of a workbook that has several.")] = None,
    tp: Annotated[int | None, typer.Option(help="True positives.", rich_help_panel=CELLS)] = None,
    fp: Annotated[int | None, typer.Option(help="False positives.", rich_help_panel=CELLS)] = None,
    fn: Annotated[int | None, typer.Option(help="False negatives.", rich_help_panel=CELLS)] = None,
    tn: Annotated[int | None, typer.Option(help="True negatives.", rich_help_panel=CELLS)] = None,
) -> None:
    """Score predictions that were made elsewhere, and print the measures as JSON."""
    columns = {"actual": actual, "predicted": predicted, "task": task, "decimal": decimal, "sheet": sheet}
    measures = analytics.score(file, **columns, positive=positive, threshold=threshold, tp=tp, fp=fp, fn=fn, tn=tn)
    print(json.dumps(measures, indent=2))
