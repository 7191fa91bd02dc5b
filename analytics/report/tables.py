from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.table import Matrix, made_unique


def result_tables(analysis: Analysis) -> dict[str, pl.DataFrame]:
    """Each result table by name, with its IDs in the first column."""
    normalized, objects = analysis.normalized, analysis.objects
    table = normalized.table
    tables = {
        "normalized": _frame(table.gene_ids, zip(table.sample_ids, table.values.T, strict=True)),
        "factors": _frame(
            normalized.raw.sample_ids,
            {"library_size": normalized.library_sizes, "size_factor": normalized.size_factors}.items(),
        ),
        "excluded": _excluded_frame(analysis),
    }
    if analysis.recipe.normalize.scales_prepared_values:
        tables["unscaled"] = _frame(table.gene_ids, zip(table.sample_ids, normalized.before_scaling.T, strict=True))
    if objects is None:
        return tables
    if clustering := analysis.clustering:
        annotation = [(column.name, column) for column in objects.annotation.get_columns()[1:]]
        measures = [("cluster", clustering.labels), ("silhouette", analysis.silhouettes)]
        tables["clusters"] = _frame(objects.ids, [*measures, *annotation])
        if clustering.tree is not None:
            tables["tree"] = _tree_frame(clustering.tree)
    for method, embedding in analysis.embeddings.items():
        tables[method] = _axes_frame(objects.ids, embedding.coordinates)
        for name, axes in embedding.by_attribute.items():
            tables[name] = _axes_frame(objects.attributes.to_series(), axes)
    return tables


def _frame(ids: pl.Series, named_columns: Iterable[tuple[str, Any]]) -> pl.DataFrame:
    columns: Sequence[tuple[str, Any]] = list(named_columns)
    # The ID's heading gives way in a clash: a sample's name and our own headings must stay as they are.
    *names, id_name = made_unique([*(name for name, _ in columns), ids.name or "id"])
    series = [pl.Series(name, cells, nan_to_null=True) for name, (_, cells) in zip(names, columns, strict=True)]
    return pl.DataFrame([ids.alias(id_name), *series])


def _excluded_frame(analysis: Analysis) -> pl.DataFrame:
    ids, dropped, left_out = analysis.normalized.table.gene_ids, analysis.reading.dropped, ~analysis.selection.kept
    names = pl.Series(ids.name, [*ids.alias("").filter(left_out), *dropped], dtype=pl.String)
    reasons = pl.Series([*analysis.selection.reasons[left_out], *dropped.values()], dtype=pl.String)
    return _frame(names, [("reason", reasons)])


def _axes_frame(ids: pl.Series, axes: Matrix) -> pl.DataFrame:
    return _frame(ids, ((f"dim{number}", axis) for number, axis in enumerate(axes.T, 1)))


def _tree_frame(tree: Matrix) -> pl.DataFrame:
    left, right, size = tree[:, [0, 1, 3]].T.astype(np.int64)
    columns = {"left": left, "right": right, "height": tree[:, 2], "size": size}
    return _frame(pl.Series("step", np.arange(1, len(tree) + 1)), columns.items())
