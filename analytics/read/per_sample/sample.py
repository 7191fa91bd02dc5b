"""Reads one of the files that are to be joined."""

from dataclasses import dataclass, replace

import polars as pl

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.formats import file_grid
from analytics.read.grid import Grid
from analytics.read.inputs import InputFile
from analytics.read.interpret import interpret
from analytics.read.per_sample.tools import FEATURECOUNTS, STAR, Tool, is_first_row_of_star, tool_of_header
from analytics.read.reading import Role
from analytics.read.vocabulary import Names
from analytics.recipe.read import Read
from analytics.table import Table

NO_SAMPLE_NAME = Names("|(?:raw|read)?counts?|reads")


@dataclass(frozen=True)
class Sample:
    """One column of values, but for STAR's three strands and featureCounts' own samples."""

    table: Table
    tool: Tool | None


def is_one_sample(grid: Grid) -> bool:
    """Whether a file that came alone is still to be named and read as one sample's."""
    if tool := _tool(grid):
        return tool != FEATURECOUNTS
    is_from_htseq = len(grid.header) == 2 and "__no_feature" in grid.text(0).tail(5)
    return is_from_htseq and grid.header[1] in NO_SAMPLE_NAME


def read_sample(file: InputFile, options: Read) -> Sample:
    try:
        return sample_of(file_grid(file, Read(decimal=options.decimal), [], of_values=True), options)
    except InputError as error:
        where = "".join(f" in the folder {quoted(folder)}" for folder in file.parts[-2:-1])
        raise InputError(f"{quoted(file.base_name)}{where}: {error}") from error


def sample_of(grid: Grid, options: Read) -> Sample:
    tool = _tool(grid)
    if tool == STAR and not tool_of_header(grid.header):
        grid = replace(grid, header=[*STAR.signature, *grid.header[len(STAR.signature) :]])
    if tool:
        grid = replace(grid, header=tool.respelled(grid.header))
        grid = replace(
            grid, roles=[_role(grid, at, tool) for at in range(len(grid.header))], may_have_annotation_rows=False
        )
    # STAR and featureCounts count whole reads, so their 1.200 may well be a thousand.
    has_points = tool not in (None, STAR, FEATURECOUNTS) and not _has_commas(grid)
    table, _ = interpret(grid, Read(decimal=options.decimal or ("." if has_points else None)), [])
    if tool == STAR and table.values.shape[1] != len(STAR.counts):
        raise InputError("One of STAR's three columns of counts is empty. Give the file as STAR wrote it.")
    if tool not in (STAR, FEATURECOUNTS) and table.values.shape[1] > 1:
        raise InputError(
            f"The file has several columns of values: {listed(table.sample_ids.to_list())}. Give either one table of "
            "all samples, or one file for each sample with an ID and a value in each row."
        )
    return Sample(table, tool)


def _has_commas(grid: Grid) -> bool:
    """A tool's 1.200 is no thousand, unless a spreadsheet has respelled the file."""
    numbers = (at for at, role in enumerate(grid.roles or []) if role in ("sample", "length"))
    texts = (cells for cells in grid.at(numbers) if cells.dtype == pl.String)
    return bool(grid.decimal_comma) or any(cells.str.contains(",").any() for cells in texts)


def _tool(grid: Grid) -> Tool | None:
    if grid.cells.height and is_first_row_of_star(grid.row_text(0, range(len(grid.header)))):
        return STAR
    return tool_of_header(grid.header)


def _role(grid: Grid, position: int, tool: Tool) -> Role:
    name = grid.names[position]
    if name == tool.signature[0]:
        return "id"
    if name == tool.length:
        return "length"
    if tool.counts:
        return "sample" if name in tool.counts else "annotation" if name in tool.annotation else "ignored"
    # featureCounts puts the attributes that it is asked for between the length and the counts.
    is_attribute = name.startswith(("gene_", "transcript_")) and not name.endswith((".bam", ".sam"))
    return "annotation" if name in tool.signature or is_attribute else "sample"
