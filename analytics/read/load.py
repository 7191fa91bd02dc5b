"""From the user's inputs to a Reading."""

from concurrent.futures import ThreadPoolExecutor

from analytics.read.distances import guessed_distances, read_distances
from analytics.read.files import sha256
from analytics.read.genes import settle_genes
from analytics.read.grid import Grid
from analytics.read.inputs import InputFile, Inputs
from analytics.read.interpret import interpret
from analytics.read.measurements import as_measurements, guessed_measurements
from analytics.read.reading import Reading
from analytics.read.sources import table_grid
from analytics.recipe.read import Read
from analytics.table import made_unique


def read_inputs(inputs: Inputs, options: Read) -> Reading:
    """Read a table, or raise an InputError that says what is wrong with it."""
    files = [source for source in inputs.tables if isinstance(source, InputFile)]
    notes: list[str] = []
    with ThreadPoolExecutor(max_workers=1) as hashing:
        digests = hashing.map(sha256, files)
        grid = table_grid(inputs.tables, options, notes)
        if guessed_measurements(grid, options, notes):
            options = options.model_copy(update={"kind": "measurements"})
        options = _oriented(grid, options, notes)
        if options.kind == "distances":
            table, columns = read_distances(grid, options, notes)
        elif distances := guessed_distances(grid, options, notes):
            table, columns = distances
            options = options.model_copy(update={"kind": "distances"})
        elif options.kind == "measurements":
            table, columns = interpret(as_measurements(grid, options, notes), options, notes)
        else:
            table, columns = interpret(grid, options, notes)
        table, options, dropped = settle_genes(table, grid, options, notes)
        hashes = dict(zip(made_unique(file.name for file in files), digests, strict=True))
    cells = grid.of_cells or table.kind == "single_cell"
    return Reading(table, options, notes, columns, hashes, grid.choices, cells, dropped)


def _oriented(grid: Grid, options: Read, notes: list[str]) -> Read:
    if grid.is_oriented:
        if options.orientation == "genes_in_columns":
            notes.append("This format says which are the genes, so read.orientation is not applied.")
        return options.model_copy(update={"orientation": "genes_in_rows"})
    if options.kind == "measurements" and not options.orientation:
        return options.model_copy(update={"orientation": "genes_in_columns"})
    return options
