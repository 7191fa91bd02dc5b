"""What adding a sample sheet and adding gene information have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.files import sha256
from analytics.read.inputs import Input, InputFile
from analytics.read.reading import Reading
from analytics.table import Table, made_unique


@contextmanager
def refusals_about(what: str, source: Input) -> Iterator[None]:
    """A job may have several files, so each refusal starts with the one that it is about."""
    try:
        yield
    except InputError as error:
        name = f" {quoted(source.name)}" if isinstance(source, InputFile) else ""
        raise InputError(f"{what}{name}: {error}") from error


def with_columns(annotation: pl.DataFrame, added: list[pl.Series], origin: str, notes: list[str]) -> pl.DataFrame:
    """Add columns, in place of any of the same name."""
    ids, *own = annotation.get_columns()
    names = {column.name for column in added}
    if replaced := [column.name for column in own if column.name in names]:
        notes.append(f"The table's own {listed(replaced)} gave way to the same in {origin}.")
    columns = [*(column for column in own if column.name not in names), *added]
    # Options refer to annotation by its title, so the title of the IDs gives way.
    id_title = made_unique([*(column.name for column in columns), ids.name])[-1]
    return pl.DataFrame([ids.alias(id_title), *columns])


def extended(reading: Reading, table: Table, source: Input, notes: list[str]) -> Reading:
    hashes = dict(reading.sha256)
    if isinstance(source, InputFile):
        # Files from different folders may have one name.
        hashes[made_unique([*hashes, source.name])[-1]] = sha256(source)
    return replace(reading, table=table, notes=[*reading.notes, *notes], sha256=hashes)
