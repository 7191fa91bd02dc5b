"""From all that was given as the expression table, be it one file or many, to one Grid."""

from analytics.errors import InputError
from analytics.read.archive import unpacking
from analytics.read.atlas import with_atlas_rules
from analytics.read.formats import file_grid, grid_of
from analytics.read.grid import Grid
from analytics.read.inputs import Input, InputFile
from analytics.read.matrices.grid import hdf5_grid, matrix_grid
from analytics.read.matrices.market import is_matrix_market, market_matrix
from analytics.read.members import tables_among
from analytics.read.pcl import with_pcl_rules
from analytics.read.per_sample.join import joined_grid
from analytics.read.per_sample.sample import is_one_sample, read_sample, sample_of
from analytics.read.signatures import NEEDED
from analytics.read.sniff import container_of
from analytics.recipe.read import Read


def table_grid(sources: list[Input], options: Read, notes: list[str]) -> Grid:
    given = [source for source in sources if isinstance(source, InputFile)]
    if not sources:
        raise InputError(f"No table was given. {NEEDED}")
    if len(given) < len(sources):
        if len(sources) > 1:
            raise InputError("Give one data frame, with a column for each sample. Only files are joined.")
        return grid_of(sources[0], options, notes)
    with unpacking() as unpacker:
        files = [
            table for file in given for table in _placed(tables_among(unpacker.contents(file), notes), file, given)
        ]
        if any(map(is_matrix_market, files)):
            return matrix_grid(market_matrix(files, options), notes)
        if len(files) > 1:
            return joined_grid(files, (read_sample(file, options) for file in files), options, notes)
        return _of_one_file(files[0], options, notes)


def _placed(tables: list[InputFile], source: InputFile, given: list[InputFile]) -> list[InputFile]:
    """Among several archives, each counts as a folder, whose name may be all that tells its sample."""
    if len(given) == 1:
        return tables
    folder = source.base_name.partition(".")[0]
    return [table if table.name == source.name else InputFile(f"{folder}/{table.name}", table.path) for table in tables]


def _of_one_file(file: InputFile, options: Read, notes: list[str]) -> Grid:
    if container_of(file) == "hdf5":
        return hdf5_grid(file, options, notes)
    remarks: list[str] = []
    grid = file_grid(file, options, remarks, of_values=True)
    if is_one_sample(grid):
        return joined_grid([file], [sample_of(grid, options)], options, notes)
    notes.extend(remarks)
    return grid if grid.roles else with_pcl_rules(with_atlas_rules(grid, notes))
