"""A worksheet as a Grid. It is read as text would be, so that titles, headers and spellings follow the same rules."""

from dataclasses import replace

from analytics.phrases import listed, quoted
from analytics.read.delimited.grid import text_grid
from analytics.read.delimited.text import decoded
from analytics.read.grid import Grid
from analytics.read.inputs import InputFile
from analytics.read.workbook.text import read_worksheet
from analytics.recipe.read import Read


def workbook_grid(file: InputFile, options: Read, notes: list[str], *, of_values: bool) -> Grid:
    sheet = read_worksheet(file, options, of_values=of_values)
    if not options.sheet and (others := [name for name in sheet.all_names if name != sheet.name]):
        notes.append(f"Read the sheet {quoted(sheet.name)}, and not {listed(others)} (read.sheet).")
    return replace(text_grid(decoded(sheet.text), options, notes), choices={"sheet": sheet.all_names})
