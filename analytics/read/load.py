"""From the user's inputs to a Reading."""

from concurrent.futures import ThreadPoolExecutor

from analytics.errors import InputError
from analytics.read.files import sha256
from analytics.read.formats import grid_of
from analytics.read.genes import settle_genes
from analytics.read.inputs import InputFile, Inputs
from analytics.read.interpret import interpret
from analytics.read.reading import Reading
from analytics.recipe.read import Read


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
        grid = grid_of(source, options, notes)
        table, columns = interpret(grid, options, notes)

    table, options = settle_genes(table, grid, options, notes)
    hashes = {name: digest.result() for name, digest in digests.items()}
    return Reading(table, options, notes, columns, hashes)
