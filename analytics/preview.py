"""What was understood of a table, in a few kilobytes, for its owner to confirm before the job runs."""

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from analytics.design import classes_of, suggested_groups
from analytics.pipeline import facts_of
from analytics.read.reading import Reading

MOST_COLUMNS = 200
LONGEST_CELL = 40
MOST_SAMPLES_TYPED = 400
MOST_SHEET_COLUMNS = 100


def preview_of(reading: Reading) -> dict[str, Any]:
    table = reading.table
    return {
        "facts": asdict(facts_of(reading)),
        "orientation": reading.options.orientation,
        "missing": int(np.count_nonzero(np.isnan(table.values))),
        "has_lengths": table.lengths is not None,
        "notes": reading.notes,
        "columns": [
            {"name": column.name, "role": column.role, "cells": [cell[:LONGEST_CELL] for cell in column.first_cells]}
            for column in reading.columns[:MOST_COLUMNS]
        ],
        "more_columns": max(0, len(reading.columns) - MOST_COLUMNS),
        "names": reading.choices
        | {"sample_column": table.samples.columns[1:], "gene_column": table.genes.columns[1:]}
        | {"groups": _groups(table.samples)},
        "sheet": _sheet(table.samples),
    }


def _groups(samples: pl.DataFrame) -> dict[str, list[str]]:
    columns = samples.get_columns()[1 : 1 + MOST_SHEET_COLUMNS]
    return {column.name: classes_of(column)[0][:MOST_SAMPLES_TYPED] for column in columns}


def _sheet(samples: pl.DataFrame) -> dict[str, Any] | None:
    """The whole sheet or none of it: the page sends back what it was given, and a part would lose the rest."""
    if samples.height > MOST_SAMPLES_TYPED or samples.width > MOST_SHEET_COLUMNS:
        return None
    ids, *columns = samples.get_columns()
    return {
        "samples": ids.to_list(),
        "columns": [{"name": column.name, "cells": [cell or "" for cell in column]} for column in columns],
        "suggested": None if columns else suggested_groups(ids.to_list()),
    }
