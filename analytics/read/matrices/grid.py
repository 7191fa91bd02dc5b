"""A stored matrix as a Grid with genes in rows, so that the read options apply to it as to any table."""

from functools import partial

import numpy as np
import polars as pl

from analytics.read.files import damaged
from analytics.read.grid import Grid, side_by_side
from analytics.read.inputs import InputFile
from analytics.read.isolation import isolated
from analytics.read.matrices.stored import Loaded, ids_of
from analytics.read.reading import Role
from analytics.read.vocabulary import LENGTH
from analytics.recipe.read import Read


def hdf5_grid(file: InputFile, options: Read, notes: list[str]) -> Grid:
    from analytics.read.matrices.hdf5 import hdf5_matrix  # h5py is slow to import

    parse = partial(hdf5_matrix, file.path, options)
    return matrix_grid(isolated(parse, size=file.path.stat().st_size, refusal=damaged(file, "an HDF5 file")), notes)


def matrix_grid(matrix: Loaded, notes: list[str]) -> Grid:
    notes.extend(matrix.notes)
    labels = [pl.Series(cells.tolist(), dtype=pl.String) for cells in matrix.genes.values()]
    roles: list[Role] = ["annotation" if at else "id" for at in range(len(labels))]
    for position, title in enumerate(matrix.genes):
        if (
            position
            and title in LENGTH
            and labels[position].drop_nulls().cast(pl.Float64, strict=False).null_count() == 0
        ):
            roles[position] = "length"
            break
    roles.extend("sample" for _ in matrix.values.T)
    margin = [None] * len(labels)
    return Grid(
        [*matrix.genes, *(name or "" for name in ids_of(matrix.samples))],
        side_by_side([*labels, *map(pl.Series, matrix.values.T)]),
        np.arange(1, len(matrix.values) + 1),
        roles=roles,
        may_have_annotation_rows=False,
        column_annotation={title: [*margin, *cells] for title, cells in list(matrix.samples.items())[1:]},
        is_oriented=True,
        of_cells=matrix.of_cells,
        choices={"layer": matrix.layers} if matrix.layers else {},
        dropped=matrix.dropped,
    )
