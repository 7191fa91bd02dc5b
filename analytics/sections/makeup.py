"""What each cluster is made of, by any annotation that has few classes."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.cluster.numbering import UNASSIGNED
from analytics.design import classes_of
from analytics.figures.blocks import Figure, Section
from analytics.figures.chart import Axis, Bars, Chart, Panel
from analytics.figures.palette import DISTINCT
from analytics.figures.stored import Views
from analytics.figures.variants import Variants
from analytics.phrases import quoted
from analytics.sections.clouds import MOST_NUMBERS_AS_CLASSES, colourings_of
from analytics.table import Indices

# GENCODE has some 40 biotypes. The rare ones are drawn as one.
MOST_CLASSES = 60
MOST_ANNOTATIONS = 30
MOST_CLUSTERS = 40
# A class stands out in a cluster by at least this many standard deviations, and this share of the cluster.
LEAST_DEVIATIONS, LEAST_EXCESS = 2, 0.03
PIXELS_PER_BAR = 26


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    clustering, objects = analysis.clustering, analysis.objects
    if clustering is None or objects is None or len(clustering.sizes) < 2:
        return
    label = (analysis.recipe.label or "").casefold()
    columns = sorted(
        filter(_has_few_classes, objects.annotation.get_columns()[1:]),
        key=lambda column: (column.name.casefold() != label, "type" not in column.name.casefold()),
    )[:MOST_ANNOTATIONS]
    if columns:
        firsts = {it.name: it.first_colour for it in colourings_of(objects.annotation, analysis.recipe.label)}
        charts = [_chart(it, clustering.labels, analysis.object_noun, firsts.get(it.name, 1)) for it in columns]
        choice = Variants("Annotation", [column.name for column in columns], charts)
        yield Section("makeup", "Make-up", [Figure("makeup", "The share of each class in each cluster", choice)])


def _has_few_classes(column: pl.Series) -> bool:
    cells = column.alias("").drop_nulls()
    are_numbers = not cells.cast(pl.Float64, strict=False).has_nulls()
    return 1 < cells.n_unique() <= min(MOST_NUMBERS_AS_CLASSES if are_numbers else MOST_CLASSES, len(cells) / 2)


def _chart(column: pl.Series, labels: Indices, noun: str, first_colour: int) -> Chart:
    classes, codes = classes_of(column)
    # A row for each cluster, and a last column for the objects that have no class.
    counts = np.zeros((labels.max(), len(classes) + 1), dtype=np.intp)
    np.add.at(counts, (labels[labels != UNASSIGNED] - 1, codes[labels != UNASSIGNED]), 1)
    caption = _sentence(counts, classes, column.name, noun)
    if len(counts) > MOST_CLUSTERS:
        caption += f" The {MOST_CLUSTERS} largest clusters are drawn."
    drawn = np.vstack([counts[:MOST_CLUSTERS], counts.sum(axis=0)])
    names, sizes = [*(f"Cluster {number}" for number in range(1, len(drawn))), "All"], drawn.sum(axis=1)

    def bars(name: str, members: Indices, colour: int | str) -> Bars:
        hover = [f"{name}: {part:,} of {size:,} ({part / size:.0%})" for part, size in zip(members, sizes, strict=True)]
        return Bars(100 * members / sizes, colour, name, hover)

    order = np.argsort(-drawn[-1, :-1], kind="stable").tolist()
    common, rare = order[: len(DISTINCT)], order[len(DISTINCT) :]
    # Where every class has a colour, it is the one that the maps give it.
    marks = [bars(classes[at], drawn[:, at], 1 + rank if rare else first_colour + at) for rank, at in enumerate(common)]
    rest = bars("Other classes", drawn[:, rare].sum(axis=1), "muted"), bars("Not known", drawn[:, -1], UNASSIGNED)
    marks += [mark for mark in rest if mark.values.any()]
    panel = Panel(Axis(f"Share of the {noun} (%)", limits=(0, 100)), Axis.named(names, down=True), marks)
    return Chart(f"Make-up by {column.name}", [panel], height=PIXELS_PER_BAR * len(names), caption=caption)


def _sentence(counts: Indices, classes: list[str], annotation: str, noun: str) -> str:
    sizes, total = counts.sum(axis=1, keepdims=True), counts.sum()
    shares, overall = counts[:, :-1] / sizes, counts[:, :-1].sum(axis=0) / total
    variances = overall * (1 - overall) * (1 - sizes / total) / sizes
    excess = shares - overall
    deviations = np.where(excess >= LEAST_EXCESS, excess / np.sqrt(np.maximum(variances, 1e-300)), 0)
    cluster, at = np.unravel_index(deviations.argmax(), deviations.shape)
    if deviations[cluster, at] < LEAST_DEVIATIONS:
        return f"No cluster stands out by its make-up in {quoted(annotation)}."
    return (
        f"By {quoted(annotation)}, cluster {cluster + 1} differs most: {counts[cluster, at]:,} of its "
        f"{sizes[cluster, 0]:,} {noun} ({shares[cluster, at]:.0%}) are {quoted(classes[at])}, against "
        f"{overall[at]:.0%} in all clusters together."
    )
