"""From a matrix on disk to one in memory, in two passes, so that its size is known before any of it is held."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analytics.errors import InputError
from analytics.limits import limits
from analytics.phrases import counted, listed
from analytics.read.size import check_shape
from analytics.recipe.read import Read

# By title, the IDs first. This module runs in isolation too, where polars would be slow to import.
type Labels = dict[str, NDArray[np.object_]]

BARCODE = re.compile(r"[ACGT]{12}")
FEWEST_CELLS = 100
# Bulk samples detect about half of all genes or more, and cells far fewer.
LARGEST_SHARE_DETECTED = 0.4
GENE_EXPRESSION = "Gene Expression"
FEATURE_TYPE = "feature_type"
ONLY_ZEROS = "The matrix holds nothing but zeros, so there is nothing to analyse."


class Entries(NamedTuple):
    genes: NDArray[np.intp]
    samples: NDArray[np.intp]
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Stored:
    genes: Labels
    samples: Labels
    # Goes through the values, a block at a time. Those that it leaves out are zero.
    entries: Callable[[], Iterator[Entries]]
    # Whether the format is only ever used for cells.
    of_cells: bool = False
    layers: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Loaded:
    values: NDArray[np.float64]
    genes: Labels
    samples: Labels
    of_cells: bool
    layers: list[str]
    dropped: dict[str, str]
    notes: list[str]


def ids_of(labels: Labels) -> NDArray[np.object_]:
    return next(iter(labels.values()))


def loaded(stored: Stored, options: Read, notes: list[str]) -> Loaded:
    gene_ids, sample_ids = ids_of(stored.genes), ids_of(stored.samples)
    genes = _of_gene_expression(stored.genes, notes)
    dropped = dict.fromkeys(gene_ids[~genes], "is not gene expression")
    detected, samples, looks_like_cells = _survey(stored, genes)
    of_cells = options.kind == "single_cell" or (looks_like_cells and options.kind in (None, "logged"))
    if not samples.any():
        raise InputError(ONLY_ZEROS)
    if not of_cells:
        samples[:] = True
    note_empty_cells(sample_ids[~samples].tolist(), notes)
    allowed = limits()
    if genes.sum() > min(allowed.rows_or_columns, allowed.values // int(samples.sum())):
        undetected = gene_ids[genes & ~detected]
        notes.append(f"Left out {counted(len(undetected), 'gene')} with only zeros, to stay within the limits.")
        dropped |= dict.fromkeys(undetected, "is zero everywhere")
        genes = detected
    check_shape(int(genes.sum()), int(samples.sum()))
    return Loaded(
        _filled(stored, genes, samples),
        {title: cells[genes] for title, cells in stored.genes.items()},
        {title: cells[samples] for title, cells in stored.samples.items()},
        of_cells,
        stored.layers,
        dropped,
        notes,
    )


def note_empty_cells(names: list[str], notes: list[str]) -> None:
    if names:
        notes.append(f"Left out {counted(len(names), 'empty cell')}, such as {listed(names[:2])}.")


def _of_gene_expression(genes: Labels, notes: list[str]) -> NDArray[np.bool_]:
    """Antibody tags, guides and peaks are counted on scales of their own, and would swamp the genes."""
    types = genes.get(FEATURE_TYPE)
    if types is None or GENE_EXPRESSION not in types:
        return np.ones(len(ids_of(genes)), dtype=bool)
    wanted = types == GENE_EXPRESSION
    if others := [str(name) for name in types[~wanted]]:
        notes.append(f"Left out {counted(len(others), 'feature')} of other types: {listed(sorted(set(others)))}.")
    return wanted


def _survey(stored: Stored, wanted: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], NDArray[np.bool_], bool]:
    """Which genes and which samples have any value, and whether the samples look like cells."""
    sample_ids = ids_of(stored.samples)
    genes, samples = np.zeros(len(wanted), dtype=bool), np.zeros(len(sample_ids), dtype=bool)
    filled, is_scaled = 0, False
    for entries in stored.entries():
        for places, size in ((entries.genes, len(genes)), (entries.samples, len(samples))):
            if places.min(initial=0) < 0 or places.max(initial=-1) >= size:
                raise InputError("The matrix has values outside its own rows and columns. Download or save it again.")
        counts = (entries.values != 0) & wanted[entries.genes]
        genes[entries.genes[counts]] = samples[entries.samples[counts]] = True
        check_shape(int(np.count_nonzero(genes)), int(np.count_nonzero(samples)))
        filled += int(counts.sum())
        is_scaled |= bool((entries.values < 0).any())
    is_sparse = filled < LARGEST_SHARE_DETECTED * len(genes) * len(samples)
    has_barcodes = all(BARCODE.search(str(name)) for name in sample_ids[:10])
    return (
        genes,
        samples,
        stored.of_cells or has_barcodes or (len(samples) >= FEWEST_CELLS and (is_sparse or is_scaled)),
    )


def _filled(stored: Stored, genes: NDArray[np.bool_], samples: NDArray[np.bool_]) -> NDArray[np.float64]:
    rows, columns = np.cumsum(genes) - 1, np.cumsum(samples) - 1
    height, width = int(genes.sum()), int(samples.sum())
    values = np.zeros(height * width)
    for entries in stored.entries():
        keep = genes[entries.genes] & samples[entries.samples]
        # An entry that is stored twice is a sum.
        np.add.at(values, columns[entries.samples[keep]] * height + rows[entries.genes[keep]], entries.values[keep])
    return values.reshape((height, width), order="F")
