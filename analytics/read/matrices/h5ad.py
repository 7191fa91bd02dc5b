"""AnnData's h5ad, in its present layout and in those of versions before 0.8."""

from functools import partial
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.matrices.nodes import child, dense_entries, sparse_entries, text, texts, whole
from analytics.read.matrices.stored import Labels, Stored, ids_of


def h5ad_matrix(root: h5py.Group, layer: str | None, notes: list[str]) -> Stored:
    places = _layers(root)
    if not places:
        raise InputError("The h5ad file holds no matrix of values. Save it with its X.")
    if layer and layer not in places:
        raise InputError(f"read.layer names {quoted(layer)}, but the file has only {listed(list(places), most=10)}.")
    first, *others = places
    if others and not layer:
        notes.append(f"Read the matrix {quoted(first)}, and not {listed(others)} (read.layer).")
    values_path, genes_path = places[layer or first]
    matrix, genes, samples = child(root, values_path), _labels(root, genes_path), _labels(root, "obs")
    if isinstance(matrix, h5py.Dataset):
        shape, entries = matrix.shape, partial(dense_entries, matrix)
    else:
        shape = matrix.attrs.get("shape", matrix.attrs.get("h5sparse_shape"))
        encoding = text(matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format"))) or ""
        entries = partial(sparse_entries, matrix, by_sample={"csr": True, "csc": False}[encoding[:3]])
    if tuple(shape) != (len(ids_of(samples)), len(ids_of(genes))):
        raise InputError("The h5ad file's matrix does not fit its obs and var. Save it again.")
    return Stored(genes, samples, entries, layers=list(places))


def _layers(root: h5py.Group) -> dict[str, tuple[str, str]]:
    """For each name that read.layer takes, where its values and its genes are."""
    places = {"X": ("X", "var")} if _holds_values(child(root, "X")) else {}
    for raw in ("raw/", "raw."):
        if _holds_values(child(root, f"{raw}X")):
            places["raw"] = (f"{raw}X", f"{raw}var")
    for name in child(root, "layers") or ():
        places[f"layers/{name}" if name in places else name] = (f"layers/{name}", "var")
    return places


def _holds_values(node: Any) -> bool:
    return node is not None and node.attrs.get("encoding-type") != "null"


def _labels(root: h5py.Group, path: str) -> Labels:
    frame = child(root, path)
    if isinstance(frame, h5py.Dataset):
        rows = whole(frame)
        columns = {name: _decoded(rows[name], child(root, f"uns/{name}_categories")) for name in frame.dtype.names}
    else:
        names = map(str, texts(np.array([frame.attrs["_index"], *frame.attrs.get("column-order", ())], dtype=object)))
        columns = {name: _column(child(frame, name), child(frame, f"__categories/{name}")) for name in names}
    (title, ids), *others = columns.items()
    return {"" if title in ("_index", "index") else title: ids} | {
        name: cells for name, cells in others if cells.shape == ids.shape
    }


def _column(node: Any, categories: Any = None) -> NDArray[np.object_]:
    if isinstance(node, h5py.Dataset):
        return _decoded(whole(node), categories)
    if "codes" in node:
        return _decoded(whole(child(node, "codes")), child(node, "categories"))
    cells = texts(whole(child(node, "values")))
    cells[whole(child(node, "mask")).astype(bool)] = None
    return cells


def _decoded(cells: NDArray[Any], categories: Any) -> NDArray[np.object_]:
    """A code of -1 is a missing value, and lands on the None at the end."""
    return texts(cells) if categories is None else np.array([*_column(categories), None], dtype=object)[cells]
