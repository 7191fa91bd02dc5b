"""A Reading on disk, so that a table that was previewed is not parsed again for its job."""

import json
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from analytics.read.reading import Column, Reading
from analytics.recipe.read import Read
from analytics.table import Table

COPIES_KEPT = 2


def save_reading(reading: Reading, folder: Path) -> None:
    table = reading.table
    np.save(folder / "values.npy", table.values)
    if table.lengths is not None:
        np.save(folder / "lengths.npy", table.lengths)
    table.genes.write_ipc(folder / "genes.arrow")
    table.samples.write_ipc(folder / "samples.arrow")
    rest: dict[str, Any] = {field.name: getattr(reading, field.name) for field in fields(reading)}
    rest |= {
        "table": table.kind,
        "options": reading.options.model_dump(),
        "columns": list(map(asdict, reading.columns)),
    }
    (folder / "reading.json").write_text(json.dumps(rest | {"has_lengths": table.lengths is not None}))


def load_reading(folder: Path) -> Reading:
    rest = json.loads((folder / "reading.json").read_bytes())
    table = Table(
        np.asarray(np.load(folder / "values.npy", mmap_mode="c")),
        pl.read_ipc((folder / "genes.arrow").read_bytes()),
        pl.read_ipc((folder / "samples.arrow").read_bytes()),
        rest.pop("table"),
        np.load(folder / "lengths.npy") if rest.pop("has_lengths") else None,
    )
    return Reading(table, Read(**rest.pop("options")), columns=[Column(**it) for it in rest.pop("columns")], **rest)


def kept_reading(folder: Path) -> Reading | None:
    """The copy is only a cache, and may be cleared at any moment."""
    try:
        return load_reading(folder)
    except OSError:
        return None


def keep_reading(reading: Reading, folder: Path) -> None:
    """Publish the copy whole or not at all, and keep only a table's latest few: each is as large as the table."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=folder.parent) as draft:
        save_reading(reading, Path(draft))
        Path(draft).rename(folder)
        copies = sorted((copy for copy in folder.parent.iterdir() if copy.is_dir()), key=os.path.getmtime)
        for copy in copies[:-COPIES_KEPT]:
            shutil.rmtree(copy)
