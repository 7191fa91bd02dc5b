"""From the user's inputs to a Reading."""

from concurrent.futures import ThreadPoolExecutor

from analytics.errors import InputError
from analytics.read.delimited.grid import delimited_grid
from analytics.read.files import first_bytes, sha256
from analytics.read.genes import settle_genes
from analytics.read.grid import Grid
from analytics.read.inputs import Input, InputFile, Inputs
from analytics.read.interpret import interpret
from analytics.read.reading import Reading
from analytics.read.signatures import refuse_other_formats
from analytics.recipe.read import Read

SIGNATURE_BYTES = 8192


def read_inputs(inputs: Inputs, options: Read) -> Reading:
    """Read a table, or raise an InputError that says what is wrong with it."""
    if len(inputs.tables) != 1:
        raise InputError("Give one table, with a column for each sample. One file per sample is not read yet.")
    if options.kind in ("measurements", "distances"):
        raise InputError(f'read.kind "{options.kind}" is not read yet. Give a table of gene expression.')
    source = inputs.tables[0]
    notes: list[str] = []
    with ThreadPoolExecutor(max_workers=1) as hashing:
        digests = {source.name: hashing.submit(sha256, source)} if isinstance(source, InputFile) else {}
        grid = _grid(source, options, notes)
        table, columns = interpret(grid, options, notes)

    table, options = settle_genes(table, grid, options, notes)
    hashes = {name: digest.result() for name, digest in digests.items()}
    return Reading(table, options, notes, columns, hashes)


def _grid(source: Input, options: Read, notes: list[str]) -> Grid:
    """Each format is one module that gives a Grid."""
    if not isinstance(source, InputFile):
        from analytics.read.frame import frame_grid  # pandas is slow to import

        return frame_grid(source)
    refuse_other_formats(source.name, first_bytes(source, SIGNATURE_BYTES))
    return delimited_grid(source, options, notes)
