"""Reads the parts of an HDF5 file without leaving it, and without trusting the sizes that it declares."""

from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.matrices.stored import Entries
from analytics.read.size import check_unpacked_size

BLOCK_VALUES = 1 << 20
# What a text takes in Python beyond its characters.
BYTES_PER_TEXT = 60


def child(group: h5py.Group, path: str) -> Any:
    """The group or dataset at this path, or None. Links and virtual datasets could read any file on the server."""
    node = group
    for name in path.split("/"):
        link = node.get(name, getlink=True) if name and isinstance(node, h5py.Group) else None
        if link is None:
            return None
        node = node[name] if isinstance(link, h5py.HardLink) else None
        if node is None or (isinstance(node, h5py.Dataset) and (node.is_virtual or node.external)):
            raise InputError(
                f"{quoted(path)} in the HDF5 file is a link to data kept elsewhere, and links are not followed. "
                "Save a copy that holds all its data."
            )
    if isinstance(node, h5py.Dataset):
        check_unpacked_size(max(node.nbytes, int(np.prod(node.chunks or 0)) * node.dtype.itemsize))
    return node


def whole(dataset: h5py.Dataset) -> NDArray[Any]:
    check_unpacked_size(dataset.size * BYTES_PER_TEXT)
    return dataset[()]


def texts(cells: NDArray[Any]) -> NDArray[np.object_]:
    return np.array([text(cell) for cell in cells], dtype=object)


def text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    if isinstance(cell, float | np.floating):
        return None if np.isnan(cell) else str(cell).removesuffix(".0")
    return str(cell)


def dense_entries(dataset: h5py.Dataset) -> Iterator[Entries]:
    """Of an array with a sample in each row."""
    step = max(1, BLOCK_VALUES // max(1, dataset.shape[1]), *(dataset.chunks or ())[:1])
    for start in range(0, len(dataset), step):
        block = dataset[start : start + step]
        samples, genes = np.nonzero(block)
        yield Entries(genes, samples + start, block[samples, genes].astype(np.float64))


def sparse_entries(group: h5py.Group, *, by_sample: bool) -> Iterator[Entries]:
    """Of a compressed sparse matrix, whose values are stored sample by sample or gene by gene."""
    data, indices = child(group, "data"), child(group, "indices")
    bounds = whole(child(group, "indptr")).astype(np.intp)
    if bounds[0] or (np.diff(bounds) < 0).any() or bounds[-1] > min(len(data), len(indices)):
        raise ValueError("The index of the sparse matrix does not fit its values")
    for start in range(0, bounds[-1], BLOCK_VALUES):
        stop = min(start + BLOCK_VALUES, bounds[-1])
        major = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds.clip(start, stop)))
        minor, values = indices[start:stop].astype(np.intp), data[start:stop].astype(np.float64)
        yield Entries(minor, major, values) if by_sample else Entries(major, minor, values)
