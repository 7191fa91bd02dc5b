"""The quality plots: library sizes, distributions, correlations and the samples' PCA."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.figures.blocks import Block, Figure, Heading, Section, Text
from analytics.figures.chart import Axis, Bars, Boxes, Cells, Chart, Colour, Panel
from analytics.figures.scatter import Scatter
from analytics.figures.stored import Views
from analytics.phrases import listed
from analytics.quality import (
    FEWEST_TO_COMPARE,
    LINEAR_KINDS,
    Quality,
    few_samples_at_a_time,
    on_log_scale,
    with_gene_means,
)
from analytics.reduce.pca import principal_components
from analytics.sections.axes import drawn_axes
from analytics.sections.clouds import cloud_of
from analytics.sections.conditions import in_groups
from analytics.sections.replicates import replicates_verdict
from analytics.table import Indices, Matrix
from analytics.threads import in_order

MOST_SAMPLES = 400
MOST_VARIABLE = 2000
MOST_MARKED = 16
BOX = (0.05, 0.25, 0.5, 0.75, 0.95)


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    if quality := analysis.quality:
        blocks = [*_by_sample(analysis, quality), *_sample_pca(analysis, quality, views)]
        if blocks:
            yield Section(
                "quality", f"Quality of the {analysis.noun('samples')}", [*_verdict(analysis, quality), *blocks]
            )


def _verdict(analysis: Analysis, quality: Quality) -> Iterator[Block]:
    raw, correlations = analysis.normalized.raw, quality.correlations
    if correlations is None or len(correlations) < FEWEST_TO_COMPARE:
        return
    if outliers := raw.sample_ids.filter(quality.outliers).to_list():
        yield Text(f"Possible outliers: {listed(outliers)}. The notes say why.", "caution")
    else:
        yield Text("No sample stands out as an outlier.", "finding")
    if groups := in_groups(raw.samples, analysis.recipe):
        yield replicates_verdict(correlations, len(quality.after), raw.samples, groups, analysis.recipe)


def _by_sample(analysis: Analysis, quality: Quality) -> Iterator[Block]:
    raw = analysis.normalized.raw
    total, linear = len(raw.samples), raw.kind in LINEAR_KINDS
    shown = np.linspace(0, total - 1, min(total, MOST_SAMPLES)).round().astype(np.intp)
    names = raw.sample_ids.gather(shown).to_list()
    across, thinned = (
        Axis.named(names),
        f"{len(shown)} of the {total:,} are drawn, evenly spaced." * (total > len(shown)),
    )
    if linear:
        colours: list[Colour] = ["warning" if outlier else "main" for outlier in quality.outliers[shown]]
        bars = Bars(np.clip(analysis.normalized.library_sizes[shown], -1e300, 1e300), colours)
        title = "Total intensities" if raw.kind == "intensities" else "Library sizes"
        chart = Chart(title, [Panel(across, Axis("Total"), [bars])], height=190, caption=thinned)
        yield Heading(title)
        yield Text(
            "The total of each column, before normalization. A possible outlier is orange, and named in the notes."
        )
        yield Figure("libraries", f"Bar chart of {title.lower()}", chart)
    if raw.kind != "measurements":
        before = _boxes(on_log_scale(raw.values, quality.genes, shown, linear=linear), np.arange(len(shown)))
        after = _boxes(quality.after, shown)
        panels = [
            Panel(across, Axis(f"{when} (log2)" if linear else when), [Boxes(boxes, colour)])
            for when, boxes, colour in (("Before", before, "muted"), ("After", after, "main"))
        ]
        chart = Chart("Distributions", panels, height=180, stacked=True, caption=thinned)
        yield Heading("Distributions")
        yield Text(
            "Of the expressed genes, before any scaling. A box holds the middle half, and its whiskers 90%. "
            "Normalization should bring the boxes into line."
        )
        yield Figure("distributions", "Box plots before and after normalization", chart)
    if quality.correlations is not None:
        cells = Cells(quality.correlations[np.ix_(shown, shown)], "r")
        panel = Panel(across, Axis.named(names, down=True), [cells], equal=True)
        chart = Chart("Correlations between samples", [panel], height=min(max(320, 14 * total), 760), caption=thinned)
        yield Heading("Correlations")
        yield Text("Pearson’s r over the expressed genes, on a log scale. Replicates should be the most alike.")
        yield Figure("correlations", "Heatmap of the correlations between samples", chart)


def _sample_pca(analysis: Analysis, quality: Quality, views: Views) -> Iterator[Block]:
    raw = analysis.normalized.raw
    if len(raw.samples) < 3 or len(quality.after) < 2:
        return
    genes, samples = map(analysis.noun, ("genes", "samples"))
    pca = principal_components(_most_variable(quality.after, standardize=raw.kind == "measurements").T, 2)
    views.keep("samples", cloud_of(raw.samples, analysis.recipe.label))
    marked = np.flatnonzero(quality.outliers)[:MOST_MARKED].tolist()
    scatter = Scatter(f"PCA of the {samples}", "samples", *drawn_axes("pca", pca), marked=marked)
    yield Heading(scatter.title)
    yield Text(f"On the most variable {genes}, 2,000 at most. Groups should lie apart, and batches should not.")
    yield Figure("sample_pca", "Scatter plot of the samples’ principal components", scatter)


def _boxes(values: Matrix, samples: Indices) -> Matrix:
    pieces = few_samples_at_a_time(len(values), len(samples))
    return np.hstack(list(in_order(lambda span: _quantiles(values.T[samples[span]].T), pieces)))


def _quantiles(values: Matrix) -> Matrix:
    """Sorting is quicker than selecting five quantiles, and it puts the missing cells last."""
    ordered = np.sort(values.T, axis=1)
    last: Indices = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=1) - 1, 0)
    at = np.outer(last, BOX).round().astype(np.intp)
    return np.nan_to_num(np.take_along_axis(ordered, at, axis=1).T.astype(float))


def _most_variable(values: Matrix, *, standardize: bool) -> Matrix:
    values = with_gene_means(values)
    variances = values.var(axis=1, dtype=float)
    chosen = np.argsort(-variances, kind="stable")[:MOST_VARIABLE]
    spreads = np.sqrt(variances[chosen, None]) if standardize else np.ones(1)
    return values[chosen] / np.where(spreads > 0, spreads, 1)
