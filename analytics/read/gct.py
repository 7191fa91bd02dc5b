"""GCT 1.2 and 1.3, whose second line says how many rows and columns hold values and how many annotate them."""

import re
from dataclasses import replace
from itertools import islice

import polars as pl

from analytics.errors import InputError
from analytics.phrases import counted, quoted
from analytics.read.delimited.grid import laid_out_grid, text_of
from analytics.read.delimited.layout import layout_under
from analytics.read.delimited.records import records
from analytics.read.files import damaged
from analytics.read.grid import Grid, side_by_side
from analytics.read.inputs import InputFile
from analytics.read.reading import Role
from analytics.read.size import check_shape
from analytics.recipe.read import Read
from analytics.table import made_unique

MOST_TITLES = 10
# Any title rows, the sizes, and the separator.
SIGNATURE = re.compile(
    rb"((?:[^\r\n]*+[\r\n]++){0,%d}?)" % MOST_TITLES
    + rb'\s*"?#1\.[23]"?[\s,;]*[\r\n]("?\d{1,12}"?(?:[\t,; ]+"?\d{1,12}"?){1,3})[\t,; "]*[\r\n]\s*[^\t,;\n]*([\t,;])'
)
# How the Connectivity Map's tools write an absent annotation.
ABSENT = ["-666", "na"]


def gct_grid(file: InputFile, signature: re.Match[bytes], options: Read, notes: list[str]) -> Grid:
    genes, samples, *extra = map(int, re.findall(rb"\d+", signature[2]))
    check_shape(genes, samples)
    gene_traits, sample_traits = extra if len(extra) == 2 else (1, 0)
    text, separator = text_of(file, options), signature[3].decode()
    if titles_above := signature[1].decode(errors="replace").strip(' \t\r\n,;"'):
        notes.append(f"Skipped what stands above the GCT file's first line: {quoted(titles_above.splitlines()[0])}.")
    first_line = 1 + len(signature[1].splitlines())
    top = list(islice(records(text, separator, from_line=first_line), 2, 3 + sample_traits))
    if len(top) <= sample_traits:
        raise damaged(file, "a GCT file")
    names = [cell.strip() for cell in top[0].cells]
    first_sample = 1 + gene_traits
    _require(file, samples, max(0, sum(map(bool, names[first_sample:]))), "sample")
    names = names[: first_sample + samples]
    layout = layout_under(text, separator, names, top[-1].line)
    grid = laid_out_grid(text, layout, options, notes, as_text=range(first_sample))
    _require(file, genes, int(grid.text(0).is_not_null().sum()), "row")

    roles: list[Role] = ["sample" if at >= first_sample else "annotation" if at else "id" for at in range(len(names))]
    columns = (
        column.replace(ABSENT, None) if role == "annotation" else column
        for column, role in zip(grid.columns, roles, strict=True)
    )
    titles = made_unique(row.cells[0].strip() for row in top[1:])
    traits = (pl.Series(row.cells + [""] * len(names)).replace(ABSENT, None).to_list() for row in top[1:])
    annotation = dict(zip(titles, traits, strict=True))
    return replace(
        grid, cells=side_by_side(columns), roles=roles, may_have_annotation_rows=False, column_annotation=annotation
    )


def _require(file: InputFile, declared: int, found: int, what: str) -> None:
    if declared != found:
        raise InputError(
            f"The second line of the GCT file {quoted(file.base_name)} declares {counted(declared, what)}, but it has "
            f"{found:,}. Download it again if it is cut off, or correct that line."
        )
