"""Puts rows into the sheets of a finished workbook. XlsxWriter takes several times as long, cell by cell."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

# What XML cannot hold is written as _x0001_, so text that looks like that is escaped too (ECMA-376, 22.9.2.19).
NEEDS_A_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
# It is optional, and would say that the sheet ends after its header.
DIMENSION = re.compile(r"<dimension [^>]*/>")


def text_xml(place: str, text: str, style: int) -> str:
    coded = escape(NEEDS_A_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
    return f'<c r="{place}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{coded}</t></is></c>'


def copy_with_rows(book: io.BytesIO, rows: Mapping[int, Iterable[str]], target: Path) -> None:
    """`rows` gives the XML of the rows to append, by the sheet's number from 1."""
    by_member = {f"xl/worksheets/sheet{number}.xml": xml for number, xml in rows.items()}
    with zipfile.ZipFile(book) as source, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for name in source.namelist():
            text = source.read(name).decode()
            with io.TextIOWrapper(copy.open(name, "w"), "utf-8", newline="") as member:
                member.writelines(_with_rows(text, by_member[name]) if name in by_member else [text])


def _with_rows(sheet: str, rows: Iterable[str]) -> Iterator[str]:
    start, *end = DIMENSION.sub("", sheet, 1).rpartition("</sheetData>")
    yield start
    yield from rows
    yield from end
