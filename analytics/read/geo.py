"""GEO's series matrix: lines about the series and its samples, then a table between two markers."""

import re
from dataclasses import replace

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.delimited.grid import laid_out_grid, text_of
from analytics.read.delimited.layout import layout_under
from analytics.read.delimited.records import records
from analytics.read.delimited.text import decoded
from analytics.read.files import damaged
from analytics.read.grid import Grid
from analytics.read.inputs import InputFile
from analytics.read.reading import Role
from analytics.recipe.read import Read

SIGNATURE = re.compile(rb'\s*"?!(?:Series_\w+|Sample_\w+|series_matrix_table_begin)"?\s*?([\t,;])')
END = re.compile(rb'[\r\n]"?!series_matrix_table_end')
TRAIT = re.compile(r"!sample_(title|source_name|characteristics)(?:_ch(\d))?")


def geo_grid(file: InputFile, signature: re.Match[bytes], options: Read, notes: list[str]) -> Grid:
    source, separator = text_of(file, options).source, signature[1].decode()
    if not (end := END.search(source)):
        raise damaged(file, "a GEO series matrix")
    text = decoded(source[: end.start() + 1])
    lines = records(text, separator)
    described = []
    for record in lines:
        if record.cells[0].strip() == "!series_matrix_table_begin":
            break
        described.append([cell.strip() for cell in record.cells])
    header = next(lines, None)
    if header is None or next(lines, None) is None:
        raise InputError(
            f"{quoted(file.base_name)} is a GEO series matrix that describes the samples but holds no values, as is "
            "usual for sequencing. Give the table from the series' supplementary files."
        )
    names = [cell.strip() for cell in header.cells]
    grid = laid_out_grid(text, layout_under(text, separator, names, header.line), options, notes)
    roles: list[Role] = ["sample" if at else "id" for at in range(len(names))]
    return replace(grid, roles=roles, may_have_annotation_rows=False, column_annotation=_traits(described, len(names)))


def _traits(lines: list[list[str]], width: int) -> dict[str, list[str | None]]:
    """Characteristics are filed by the tag in each cell, since one line may hold different ones."""
    traits: dict[str, list[str | None]] = {}
    for cells in lines:
        if not (match := TRAIT.fullmatch(cells[0].lower().replace(" ", "_"))):
            continue
        field, channel = match.groups()
        for position, cell in enumerate(cells[1:width], start=1):
            tag, colon, value = cell.partition(":")
            title, value = (tag.strip(), value.strip()) if colon and field == "characteristics" else (field, cell)
            if value:
                column = traits.setdefault(title if channel in (None, "1") else f"{title}_ch{channel}", [None] * width)
                column[position] = "; ".join(filter(None, [column[position], value]))
    return traits
