"""What was understood of a table, in a few kilobytes, for its owner to confirm before the job runs."""

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from analytics.design import classes_of, suggested_groups
from analytics.errors import InputError
from analytics.figures.display import descriptions_of, display_names
from analytics.journal import Journal
from analytics.normalize.batch import without_batch_effect
from analytics.normalize.replicates import averaged_by
from analytics.pipeline import facts_of
from analytics.read.annotation.set_members import members_of_sets
from analytics.read.genes import GENE_ID
from analytics.read.inputs import Inputs
from analytics.read.reading import Reading
from analytics.read.workbook.text import sheet_names
from analytics.recipe.normalize import Normalize

MOST_COLUMNS = 200
LONGEST_CELL = 40
MOST_SAMPLES_TYPED = 400
MOST_SHEET_COLUMNS = 100
MOST_NAMES_JUDGED = 200


def preview_of(reading: Reading) -> dict[str, Any]:
    table = reading.table
    return {
        "facts": asdict(facts_of(reading)),
        "orientation": reading.options.orientation,
        "missing": int(np.count_nonzero(np.isnan(table.values))),
        "has_lengths": table.lengths is not None,
        "lacks_symbols": _lacks_symbols(table.genes),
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


def preview_of_refusal(inputs: Inputs, error: InputError) -> dict[str, Any]:
    """The table may be on another sheet than the one that was refused."""
    return {"problem": str(error), "names": {"sheet": sheet_names(inputs.tables)}}


def try_choices(reading: Reading, inputs: Inputs, options: Normalize) -> dict[str, Any]:
    """Raise what the job would about the design or the gene sets. The design's faults show on a single gene."""
    table = reading.table
    one_gene = table.keeping_genes(np.arange(len(table.genes)) == 0)
    if options.remove_batch is not None:
        without_batch_effect(one_gene, options, Journal())
    if options.average_by is not None:
        averaged_by(one_gene, options.average_by)
    if inputs.gene_sets is not None:
        members_of_sets(inputs.gene_sets, table.genes, [])
    return {}


def _lacks_symbols(genes: pl.DataFrame) -> bool:
    names = pl.Series(display_names(genes.head(MOST_NAMES_JUDGED)), dtype=pl.String)
    return descriptions_of(genes) is None and names.str.contains(rf"^\d+$|{GENE_ID}").all()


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
