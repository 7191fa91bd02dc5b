"""Joins the samples' files by ID into one Grid."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from analytics.read.grid import Grid, side_by_side
from analytics.read.inputs import InputFile
from analytics.read.per_sample.names import sample_names
from analytics.read.per_sample.sample import Sample
from analytics.read.per_sample.star import strand_column
from analytics.read.per_sample.tools import FEATURECOUNTS, STAR, Tool
from analytics.read.reading import Role
from analytics.read.size import check_shape
from analytics.read.vocabulary import NOT_A_GENE
from analytics.recipe.read import Read
from analytics.table import Indices, Matrix, Table, Vector, made_unique


@dataclass
class _Joined:
    """The files so far. Only their values are kept, since each file's IDs take more memory than its counts."""

    tool: Tool | None
    genes: pl.DataFrame
    # The IDs made unique, so that the second row with an ID meets the second in another file.
    keys: pl.Series
    blocks: list[tuple[Indices | slice, Matrix]] = field(default_factory=list)
    own_names: list[str] = field(default_factory=list)
    # For each gene, the sum of its lengths and their number.
    lengths: Matrix = field(default_factory=lambda: np.zeros((0, 2)))

    def add(self, table: Table, name: str) -> None:
        rows = slice(0, len(self.keys)) if table.gene_ids.equals(self.genes.to_series()) else self._rows(table, name)
        self.blocks.append((rows, table.values))
        self.own_names.extend(table.sample_ids)
        self.lengths = np.pad(self.lengths, ((0, len(self.keys) - len(self.lengths)), (0, 0)))
        if table.lengths is not None:
            self.lengths[rows] += np.column_stack([np.nan_to_num(table.lengths), ~np.isnan(table.lengths)])

    def _rows(self, table: Table, name: str) -> Indices:
        keys = pl.Series(made_unique(table.gene_ids))
        is_new = ~keys.is_in(self.keys.implode())
        if 2 * (~is_new).sum() < min(len(keys), len(self.keys)):
            raise InputError(
                f"The file of sample {quoted(name)} shares few IDs with those before it: it has "
                f"{listed(keys.filter(is_new).to_list(), most=2)}, and they have "
                f"{listed(self.keys.to_list(), most=2)}. Give files that were counted against the same annotation."
            )
        self.keys = pl.concat([self.keys, keys.filter(is_new)])
        added = table.genes.filter(is_new).to_dict()
        added[self.genes.columns[0]] = added.pop(table.gene_ids.name)
        self.genes = pl.concat([self.genes, pl.DataFrame(added)], how="diagonal")
        return keys.cast(pl.Enum(self.keys)).to_physical().to_numpy().astype(np.intp)

    def columns(self) -> list[Vector]:
        """Empties `blocks` on the way, so that the values are not held twice."""
        columns: list[Vector] = []
        while self.blocks:
            rows, values = self.blocks.pop(0)
            spread = np.full((len(self.keys), values.shape[1]), np.nan, order="F")
            spread[rows] = values
            columns.extend(spread.T)
        return columns


def joined_grid(files: list[InputFile], samples: Iterable[Sample], options: Read, notes: list[str]) -> Grid:
    names = sample_names(files, notes)
    joined = _join(names, samples)
    tool = joined.tool
    source = f"{tool.name}'s counts from " if tool else ""
    if len(files) > 1:
        notes.append(f"Joined {source}{len(files):,} files by ID.")
    else:
        notes.append(f"Read {source}{quoted(files[0].base_name)} as one sample, named after the file.")
    if short := [
        name for name, (_, values) in zip(names, joined.blocks, strict=True) if len(values) < len(joined.keys)
    ]:
        notes.append(f"Some IDs are absent from the files of {listed(short)}, and are missing there (read.missing).")
    columns = joined.columns()
    if tool == STAR:
        columns = _of_one_strand(columns, joined.keys, names, options, notes)
    if tool == FEATURECOUNTS and (len(columns) > len(names) or len(set(joined.own_names)) == len(columns)):
        names = joined.own_names

    header, cells = joined.genes.columns, joined.genes.get_columns()
    roles: list[Role] = ["annotation" if at else "id" for at in range(len(header))]
    totals, counts = joined.lengths.T
    if counts.any():
        header.append(tool.length if tool and tool.length else "length")
        cells.append(pl.Series(totals / np.where(counts, counts, np.nan)))
        roles.append("length")
        notes.append(f"The lengths are the files' mean {quoted(header[-1])} (read.length_column).")
    roles.extend("sample" for _ in names)
    return Grid(
        header + names,
        side_by_side([*cells, *map(pl.Series, columns)]),
        np.arange(1, len(joined.keys) + 1),
        kind="counts" if tool else None,
        roles=roles,
        may_have_annotation_rows=False,
        is_oriented=True,
    )


def _join(names: list[str], samples: Iterable[Sample]) -> _Joined:
    joined = None
    for name, sample in zip(names, samples, strict=True):
        joined = joined or _Joined(sample.tool, sample.table.genes, pl.Series(made_unique(sample.table.gene_ids)))
        if sample.tool != joined.tool:
            first, other = (f"from {tool.name}" if tool else "a plain table" for tool in (joined.tool, sample.tool))
            raise InputError(
                f"The file of sample {quoted(names[0])} is {first}, but that of {quoted(name)} is {other}. "
                "Give one file for each sample, all from the same tool."
            )
        joined.add(sample.table, name)
        # Counting the files still to come refuses too many of them after the first.
        check_shape(len(joined.keys), max(len(names), len(joined.own_names) if joined.tool != STAR else 0))
    assert joined
    return joined


def _of_one_strand(
    columns: list[Vector], ids: pl.Series, names: list[str], options: Read, notes: list[str]
) -> list[Vector]:
    is_gene = ~ids.str.contains(NOT_A_GENE).to_numpy()
    totals = np.reshape([np.nansum(column[is_gene]) for column in columns], (len(names), -1))
    voters = [name not in options.ignore_columns for name in names]
    return columns[strand_column(totals[voters], options.strand, notes) :: len(STAR.counts)]
