"""Tells h5ad from Cell Ranger's HDF5, and reads the latter. Runs in isolation."""

from functools import partial
from pathlib import Path

import h5py

from analytics.errors import InputError
from analytics.phrases import listed
from analytics.read.matrices.h5ad import h5ad_matrix
from analytics.read.matrices.nodes import child, sparse_entries, texts, whole
from analytics.read.matrices.stored import FEATURE_TYPE, Loaded, Stored, loaded
from analytics.recipe.read import Read

# Where Cell Ranger keeps each annotation, since version 3 and before it.
FEATURES = {"gene": "features/id", "symbol": "features/name", FEATURE_TYPE: "features/feature_type"}
GENES = {"gene": "genes", "symbol": "gene_names"}


def hdf5_matrix(path: Path, options: Read) -> Loaded:
    notes: list[str] = []
    with h5py.File(path, "r", locking=False) as root:
        is_h5ad = {"obs", "var"} <= set(root)
        return loaded(h5ad_matrix(root, options.layer, notes) if is_h5ad else _cell_ranger_matrix(root), options, notes)


def _cell_ranger_matrix(root: h5py.Group) -> Stored:
    names = [name for name in root if all(child(root, f"{name}/{part}") for part in ("barcodes", "indptr"))]
    if len(names) > 1:
        raise InputError(f"The file has a matrix for each of the genomes {listed(names)}. Save one of them as h5ad.")
    if not names:
        raise InputError(
            "The HDF5 file is neither h5ad nor a matrix from Cell Ranger. Save the data as h5ad or as text; from "
            "kallisto, give abundance.tsv."
        )
    matrix = child(root, names[0])
    paths = FEATURES if "features" in matrix else GENES
    genes = {title: texts(whole(child(matrix, path))) for title, path in paths.items()}
    cells = {"barcode": texts(whole(child(matrix, "barcodes")))}
    return Stored(genes, cells, partial(sparse_entries, matrix, by_sample=True), of_cells=True)
