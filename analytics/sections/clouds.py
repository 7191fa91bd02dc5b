"""What the points of a map are called, and what they can be coloured by."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import polars as pl

from analytics.analysis import Analysis
from analytics.cluster.clustering import Clustering
from analytics.design import classes_of
from analytics.figures.display import display_names
from analytics.figures.grid import OBJECTS, Cloud, Colouring
from analytics.figures.palette import DISTINCT
from analytics.figures.scatter import MOST_IN_LEGEND
from analytics.figures.stored import Views
from analytics.table import made_unique

MOST_NUMBERS_AS_CLASSES = 12
UNASSIGNED_NAME = "Unassigned"


def object_cloud(analysis: Analysis, views: Views) -> Cloud:
    assert analysis.objects
    if not views.has(OBJECTS):
        views.keep(OBJECTS, cloud_of(analysis.objects.annotation, analysis.recipe.label, analysis.clustering))
    return views.load(OBJECTS)


def cloud_of(annotation: pl.DataFrame, label: str | None, clustering: Clustering | None = None) -> Cloud:
    """The known classes lead, then the clusters, then the other annotations."""
    found = colourings_of(annotation, label)
    if clustering:
        name = made_unique([*(it.name for it in found), "Cluster"])[-1]
        classes = [f"Cluster {number}" for number in range(1, len(clustering.sizes) + 1)]
        after_label = int(bool(found) and found[0].name.casefold() == (label or "").casefold())
        found.insert(after_label, Colouring(name, clustering.labels - 1, classes, UNASSIGNED_NAME))
    return Cloud(annotation.to_series().to_list(), display_names(annotation).tolist(), found)


def colourings_of(annotation: pl.DataFrame, label: str | None) -> list[Colouring]:
    """Each annotation that can be told by colour, as classes or as a quantity. Named groups come before numbers."""
    ranked: list[tuple[tuple[bool, ...], Colouring]] = []
    for column in annotation.get_columns()[1:]:
        cells, is_label = column.alias(""), column.name.casefold() == (label or "").casefold()
        distinct = cells.drop_nulls().n_unique()
        numbers = cells.cast(pl.Float64, strict=False)
        all_numbers = numbers.null_count() == cells.null_count() and bool(numbers.is_finite().all())
        if all_numbers and distinct > MOST_NUMBERS_AS_CLASSES and not is_label:
            colouring = Colouring(column.name, numbers.to_numpy())
        elif is_label or 1 < distinct <= MOST_IN_LEGEND:
            names, codes = classes_of(cells)
            colouring = Colouring(column.name, codes, names)
        else:
            continue
        ranked.append(((not is_label, colouring.classes is None or distinct > len(cells) / 2, all_numbers), colouring))
    return list(_in_colours_of_their_own(colouring for _, colouring in sorted(ranked, key=lambda entry: entry[0])))


def _in_colours_of_their_own(colourings: Iterable[Colouring]) -> Iterator[Colouring]:
    """They lie side by side over a heatmap. So each goes on where the last stopped, while distinct colours last."""
    used = 0
    for colouring in colourings:
        fits = used + len(colouring.classes or ()) <= len(DISTINCT)
        yield replace(colouring, first_colour=used + 1) if fits else colouring
        used += len(colouring.classes or ())
