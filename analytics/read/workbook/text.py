"""A worksheet as tab-separated text, read in isolation and within the limits."""

import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from analytics.errors import InputError
from analytics.limits import MEGABYTE, limits
from analytics.phrases import quoted
from analytics.read.files import refused_if_damaged
from analytics.read.inputs import Input, InputFile
from analytics.read.isolation import isolated
from analytics.read.signatures import SAVE_AS_TEXT
from analytics.read.size import check_unpacked_size
from analytics.read.sniff import container_of
from analytics.read.workbook.sheets import Worksheet, worksheet, worksheet_names
from analytics.recipe.read import Read

# The library fills the whole rectangle between a sheet's farthest cells, so two cells can ask for any amount.
LEAST_MEMORY = 400 * MEGABYTE
MEMORY_PER_BYTE = 30


def read_worksheet(file: InputFile, options: Read, *, of_values: bool) -> Worksheet:
    return _in_isolation(
        file, partial(worksheet, file.path, options.sheet, options.decimal or ".", of_values=of_values)
    )


def sheet_names(tables: Sequence[Input]) -> list[str]:
    """None, unless the table is one workbook that can be opened."""
    with suppress(InputError):
        if len(tables) == 1 and isinstance(file := tables[0], InputFile) and container_of(file) == "workbook":
            return _in_isolation(file, partial(worksheet_names, file.path))
    return []


def _in_isolation[Result](file: InputFile, parse: Callable[[], Result]) -> Result:
    size = _unpacked_size(file)
    check_unpacked_size(size)
    return isolated(
        parse,
        size=size,
        memory=min(LEAST_MEMORY + MEMORY_PER_BYTE * size, max(LEAST_MEMORY, limits().memory_bytes)),
        refusal=InputError(
            f"{quoted(file.base_name)} cannot be read as a workbook: it is damaged, is another kind of document, or "
            f"has cells spread over too large an area. {SAVE_AS_TEXT}"
        ),
    )


def _unpacked_size(file: InputFile) -> int:
    with refused_if_damaged(file, "a workbook"):
        if not zipfile.is_zipfile(file.path):
            return file.path.stat().st_size
        with zipfile.ZipFile(file.path) as archive:
            return sum(member.file_size for member in archive.infolist())
