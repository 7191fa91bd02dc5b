"""Every result table in one Excel workbook, in which no name can turn into a date, a number, a link or a formula."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

from analytics.export.finished import MISSING, Finished
from analytics.export.sheet_rows import copy_with_rows, text_xml

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_LETTERS = 1_048_576, 16_384, 32_767
MOST_CELLS = 5_000_000
CUT_MARK = "… (cut short: Excel holds no more in a cell)"

# A tsv file does not say which of its columns hold names, and a name can look like a number.
TABLES_WITH_NUMBERED_ROWS = {"tree", "choice_of_k", "bandwidths", "stability", "enrichment"}
TABLES_WITH_NAMED_COLUMNS = {"normalized", "unscaled", "influence_labels"}
COLUMNS_OF_NAMES = {"feature", "set", "genes", "symbols", "symbol"}
COLUMNS_OF_CLASSES = {"actual", "predicted"}
FIRST_ANNOTATION_OF_CLUSTERS = 3
OUR_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?")

# Widths in letters, and the height of a line in points.
NARROWEST, WIDEST, PROSE, LINE = 12, 45, 120, 15


def write_workbook(result: Finished, target: Path) -> None:
    tables = [name.removesuffix(".tsv") for name in result.summary["files"] if name.endswith(".tsv")]
    left_out = dict(_too_large(result, tables))
    kept, frame = [table for table in tables if table not in left_out], io.BytesIO()
    with xlsxwriter.Workbook(frame, {"in_memory": True}) as book:
        # The format keeps a name text when someone edits its cell.
        as_text = book.add_format({"num_format": "@"})
        _write_about(book, result, left_out)
        for table in kept:
            _write_header(book, result, table, as_text)
    rows = {number: _rows_xml(result, table, as_text.xf_index or 0) for number, table in enumerate(kept, 2)}
    copy_with_rows(frame, rows, target)


def _too_large(result: Finished, tables: list[str]) -> Iterator[tuple[str, str]]:
    """Each table that is left out, and why. Small ones have the first claim, and none is cut in half."""
    room = MOST_CELLS
    for table in sorted(tables, key=lambda table: (result.folder / f"{table}.tsv").stat().st_size):
        rows = result.rows(table)
        width = len(next(rows))
        height = 1 + sum(1 for _ in islice(rows, min(room // width, EXCEL_ROWS)))
        if width > EXCEL_COLUMNS:
            yield table, f"it has {width:,} columns, and Excel allows {EXCEL_COLUMNS:,}"
        elif height > EXCEL_ROWS:
            yield table, f"it has more than the {EXCEL_ROWS:,} rows that Excel allows"
        elif width * height > room:
            yield table, f"it would take the workbook past {MOST_CELLS:,} cells"
        else:
            room -= width * height


def _write_about(book: Any, result: Finished, left_out: dict[str, str]) -> None:
    sheet = book.add_worksheet("Notes and methods")
    heading, prose = book.add_format({"bold": True}), book.add_format({"text_wrap": True, "valign": "top"})
    parts = {
        "Left out of this workbook": [f"Download {name}.tsv by itself: {why}." for name, why in left_out.items()],
        "Recipe": [f"{result.summary['recipe_in_words']}."],
        "Notes": result.summary["notes"],
        # A row can be only so high, so the paragraph has one for each sentence.
        "Methods": re.split(r"(?<=\.) (?=[A-Z])", result.methods.paragraph),
        "References": result.methods.numbered,
    }
    sheet.set_column(0, 0, PROSE)
    row = 0
    for title, texts in parts.items():
        if texts:
            _write_text(sheet, row, 0, title, heading)
            for below, text in enumerate(texts, row + 1):
                sheet.set_row(below, LINE * (len(text) // PROSE + 1))
                _write_text(sheet, below, 0, text, prose)
            row += len(texts) + 2


def _write_header(book: Any, result: Finished, table: str, as_text: Any) -> None:
    sheet, heading = book.add_worksheet(table), book.add_format({"num_format": "@", "bold": True})
    first_rows = list(islice(result.rows(table), 50))
    names = _columns_of_names(result, table, first_rows[0])
    for column, cells in enumerate(zip(*first_rows, strict=True)):
        longest = max(map(len, cells)) if column in names or cells[-1][:1].isalpha() else len(cells[0])
        sheet.set_column(column, column, min(max(NARROWEST, longest + 3), WIDEST), as_text if column in names else None)
        _write_text(sheet, 0, column, cells[0], heading)
    sheet.freeze_panes(1, 1)


def _rows_xml(result: Finished, table: str, as_text: int) -> Iterator[str]:
    rows = result.rows(table)
    names = _columns_of_names(result, table, header := next(rows))
    letters = [xl_col_to_name(column) for column in range(len(header))]
    for row, cells in enumerate(rows, 2):
        parts, number = [f'<row r="{row}">'], str(row)
        for column, cell in enumerate(cells):
            if column not in names and OUR_NUMBER.fullmatch(cell):
                parts.append(f'<c r="{letters[column]}{number}"><v>{cell}</v></c>')
            elif cell != MISSING or column == 0 or (column in names and table != "clusters"):
                parts.append(text_xml(letters[column] + number, _fitting_a_cell(cell), as_text))
        yield "".join(parts) + "</row>"


def _columns_of_names(result: Finished, table: str, header: list[str]) -> set[int]:
    if table in TABLES_WITH_NAMED_COLUMNS:
        return {0}
    if table == "clusters":
        return {0, *range(FIRST_ANNOTATION_OF_CLUSTERS, len(header))}
    recipe, has_classes = result.recipe, "accuracy" in result.summary.get("evaluate", {})
    titles = COLUMNS_OF_NAMES | COLUMNS_OF_CLASSES if has_classes else COLUMNS_OF_NAMES
    marks_clusters = (
        table.startswith("marker") and recipe.cluster and recipe.markers and recipe.markers.of == "clusters"
    )
    ids = set() if table in TABLES_WITH_NUMBERED_ROWS or marks_clusters else {0}
    return ids | {column for column, title in enumerate(header) if title in titles}


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    text = _fitting_a_cell(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take it for its own markup, and write it unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _fitting_a_cell(text: str) -> str:
    return text if len(text) <= EXCEL_LETTERS else text[: EXCEL_LETTERS - len(CUT_MARK)] + CUT_MARK
