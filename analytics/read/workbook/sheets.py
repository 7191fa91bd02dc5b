"""Chooses a worksheet and writes it out as tab-separated text. Runs in isolation, so it imports little."""

import csv
import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.size import check_shape, check_unpacked_size

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook, SheetMetadata

SAMPLED_ROWS = 200
# How much a sheet looks like a table: not at all, one of text, or one with one or more columns of numbers.
NO_TABLE, TEXT, VALUES = 0, 1, 3


@dataclass(frozen=True)
class Worksheet:
    name: str
    text: bytes
    all_names: list[str]


def worksheet_names(path: Path) -> list[str]:
    return [sheet.name for sheet in _opened(path)[1]]


def _opened(path: Path) -> tuple[CalamineWorkbook, list[SheetMetadata]]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        # Given a path, the library would go by the extension.
        with path.open("rb") as stream:
            book = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    return book, [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def worksheet(path: Path, wanted: str | None, decimal: str, *, of_values: bool) -> Worksheet:
    from python_calamine import SheetVisibleEnum

    book, sheets = _opened(path)
    names = [sheet.name for sheet in sheets]
    if wanted and wanted not in names:
        raise InputError(f"read.sheet names {quoted(wanted)}, but the workbook's sheets are {listed(names, most=10)}.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    best, best_likeness = None, NO_TABLE
    for name in [wanted] if wanted else visible:
        sheet = book.get_sheet_by_name(name)
        likeness = _likeness_to_a_table(list(islice(sheet.iter_rows(), SAMPLED_ROWS))) if sheet.height else NO_TABLE
        if likeness > best_likeness:
            best, best_likeness = sheet, likeness
        if likeness >= (VALUES if of_values else TEXT):
            break
    if best is None:
        where = f"Sheet {quoted(wanted)} holds no" if wanted else "No sheet of the workbook holds a"
        raise InputError(f"{where} table with a header and rows under it (read.sheet).")
    check_shape(best.height - 1, best.width - 1)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in best.iter_rows(preserve_errors=True):
        writer.writerow([_text(cell, decimal) for cell in row])
        # Cells may all refer to one long text, which the file holds only once.
        check_unpacked_size(text.tell())
    return Worksheet(best.name, text.getvalue().encode(), names)


def _likeness_to_a_table(rows: Sequence[Sequence[object]]) -> int:
    filled = [row for row in rows if len(row) - row.count("") > 1]
    if len(filled) < 2:
        return NO_TABLE
    numbers = Counter(at for row in filled for at, cell in enumerate(row) if _is_number(cell))
    return min(VALUES, TEXT + sum(2 * count >= len(filled) for count in numbers.values()))


def _is_number(cell: object) -> bool:
    return str(cell).strip().lstrip("-").replace(".", "").replace(",", "").isdecimal()


def _text(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    # Line breaks in a cell would shift the row numbers in messages.
    return " ".join(str(getattr(cell, "value", cell)).splitlines())
