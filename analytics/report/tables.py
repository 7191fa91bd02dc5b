import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.cluster.bandwidth import BandwidthScan
from analytics.cluster.scan import Scan
from analytics.report.frames import frame_of
from analytics.table import Matrix


def result_tables(analysis: Analysis) -> dict[str, pl.DataFrame]:
    """Each result table by name, with its IDs in the first column."""
    normalized, objects = analysis.normalized, analysis.objects
    table = normalized.table
    tables = {
        "normalized": frame_of(table.gene_ids, zip(table.sample_ids, table.values.T, strict=True)),
        "factors": frame_of(
            normalized.raw.sample_ids,
            {"library_size": normalized.library_sizes, "size_factor": normalized.size_factors}.items(),
        ),
        "excluded": _excluded_frame(analysis),
    }
    if analysis.recipe.normalize.scales_prepared_values:
        tables["unscaled"] = frame_of(table.gene_ids, zip(table.sample_ids, normalized.before_scaling.T, strict=True))
    for finding in analysis.findings.values():
        tables |= finding.tables()
    if objects is None:
        return tables
    if clustering := analysis.clustering:
        annotation = [(column.name, column) for column in objects.annotation.get_columns()[1:]]
        measures = [("cluster", clustering.labels), ("silhouette", analysis.silhouettes)]
        tables["clusters"] = frame_of(objects.ids, [*measures, *annotation])
        if clustering.tree is not None:
            tables["tree"] = _tree_frame(clustering.tree)
        if clustering.bandwidths:
            tables["bandwidths"] = _bandwidths_frame(clustering.bandwidths)
    if analysis.survey and analysis.survey.k:
        tables["choice_of_k"] = _choice_frame(analysis.survey.scan)
    for method, embedding in analysis.embeddings.items():
        tables[method] = _axes_frame(objects.ids, embedding.coordinates)
        for name, axes in embedding.by_attribute.items():
            tables[name] = _axes_frame(objects.attributes.to_series(), axes)
    return tables


def _excluded_frame(analysis: Analysis) -> pl.DataFrame:
    ids, dropped, left_out = analysis.normalized.table.gene_ids, analysis.reading.dropped, ~analysis.selection.kept
    names = pl.Series(ids.name, [*ids.alias("").filter(left_out), *dropped], dtype=pl.String)
    reasons = pl.Series([*analysis.selection.reasons[left_out], *dropped.values()], dtype=pl.String)
    return frame_of(names, [("reason", reasons)])


def _axes_frame(ids: pl.Series, axes: Matrix) -> pl.DataFrame:
    return frame_of(ids, ((f"dim{number}", axis) for number, axis in enumerate(axes.T, 1)))


def _choice_frame(scan: Scan) -> pl.DataFrame:
    columns = {
        "spread": scan.table.spread,
        "silhouette": scan.table.silhouette,
        "noise_silhouette": scan.noise_silhouette,
        "noise_sd": scan.noise_deviation,
        "gap": scan.gap,
        "gap_se": scan.gap_error,
    }
    return frame_of(pl.Series("k", scan.ks), columns.items())


def _bandwidths_frame(scan: BandwidthScan) -> pl.DataFrame:
    columns = {"clusters": scan.clusters, "largest": scan.largest, "dust": scan.dust, "steadiness": scan.steadiness}
    return frame_of(pl.Series("bandwidth", scan.bandwidths), columns.items())


def _tree_frame(tree: Matrix) -> pl.DataFrame:
    left, right, size = tree[:, [0, 1, 3]].T.astype(np.int64)
    columns = {"left": left, "right": right, "height": tree[:, 2], "size": size}
    return frame_of(pl.Series("step", np.arange(1, len(tree) + 1)), columns.items())
