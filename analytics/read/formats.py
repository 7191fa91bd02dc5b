"""Tells a file's format from its contents, and hands it to the module for that format."""

from analytics.errors import InputError
from analytics.phrases import counted, listed, quoted
from analytics.read import gct, geo
from analytics.read.archive import unpacking
from analytics.read.delimited.grid import delimited_grid
from analytics.read.files import as_utf8, opening
from analytics.read.grid import Grid
from analytics.read.inputs import Input, InputFile
from analytics.read.signatures import refuse_companions, refuse_other_formats
from analytics.read.sniff import container_of
from analytics.read.workbook.grid import workbook_grid
from analytics.recipe.read import Read


def grid_of(source: Input, options: Read, notes: list[str]) -> Grid:
    """The cells of one file or data frame that holds a plain grid."""
    if not isinstance(source, InputFile):
        from analytics.read.frame import frame_grid  # pandas is slow to import

        return frame_grid(source)
    with unpacking() as unpacker:
        files = unpacker.contents(source)
        if len(files) > 1:
            raise InputError(
                f"{quoted(source.base_name)} holds {counted(len(files), 'file')}: "
                f"{listed([file.base_name for file in files])}. Give only the one that is meant."
            )
        return file_grid(files[0], options, notes, of_values=False)


def file_grid(file: InputFile, options: Read, notes: list[str], *, of_values: bool) -> Grid:
    """Of a file that is already unpacked. `of_values` says that it is to be the expression table."""
    container = container_of(file)
    if container == "workbook":
        return workbook_grid(file, options, notes, of_values=of_values)
    if container == "arrow":
        from analytics.read.arrow import arrow_grid  # and so is pyarrow

        return arrow_grid(file)
    start = opening(file)
    refuse_other_formats(file.base_name, start)
    text = as_utf8(start)
    if signature := gct.SIGNATURE.match(text):
        return gct.gct_grid(file, signature, options, notes)
    if signature := geo.SIGNATURE.match(text):
        return geo.geo_grid(file, signature, options, notes)
    if of_values and options.kind != "distances":
        refuse_companions(file.base_name, start)
    return delimited_grid(file, options, notes)
