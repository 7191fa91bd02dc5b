"""Tells a file's format from its contents, and hands it to the module for that format."""

from analytics.read.delimited.grid import delimited_grid
from analytics.read.files import first_bytes
from analytics.read.grid import Grid
from analytics.read.inputs import Input, InputFile
from analytics.read.signatures import refuse_other_formats
from analytics.recipe.read import Read

SIGNATURE_BYTES = 8192


def grid_of(source: Input, options: Read, notes: list[str]) -> Grid:
    """The cells of one file or data frame that holds a plain grid."""
    if not isinstance(source, InputFile):
        from analytics.read.frame import frame_grid  # pandas is slow to import

        return frame_grid(source)
    refuse_other_formats(source.name, first_bytes(source, SIGNATURE_BYTES))
    return delimited_grid(source, options, notes)
