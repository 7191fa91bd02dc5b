"""A window on the whole table, with no more rows and columns than a screen can show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analytics.cluster.numbering import numbered_by_size
from analytics.figures.chart import Choices, Control
from analytics.figures.display import short_labels
from analytics.figures.grid import GRID, Cloud, Colouring, Dendrogram, Grid, Side
from analytics.figures.palette import MOST_DRAWN
from analytics.figures.stored import Stored, Views

MOST_ROWS, MOST_COLUMNS, MOST_CELLS = 600, 800, 120_000
# A larger window is averaged over evenly spaced genes, which bounds what a request reads.
MOST_CELLS_READ = 3_000_000
MOST_MERGES = 700
Z_LIMIT = 2.5
# The most clusters that are worth offering, unless the job itself has more.
FURTHEST_CUT = 40
RELATIVE = "Z-scores"


@dataclass(frozen=True)
class Strip(Stored):
    """One side of a window: the places from `start` up to `stop`, in bins that begin at `edges`.

    Each track has a value per bin. Where each bin is one member, `members`, `ids` and `names` say which. A row of
    `links` is a merge as in Dendrogram.joints, with place i's middle at i + 0.5 and heights from 0 to 1, or over 1 for
    one that reaches beyond the window. `bands` has the number, start and stop of each cluster that shows in it.
    """

    noun: str
    total: int
    start: int
    stop: int
    edges: np.ndarray
    tracks: Sequence[Colouring]
    grouped: bool
    bands: np.ndarray
    links: Sequence[Sequence[float]] | None = None
    members: np.ndarray | None = None
    ids: Sequence[str] | None = None
    names: Sequence[str] | None = None
    labels: Sequence[str] | None = None


@dataclass(frozen=True)
class Window(Stored):
    """What a Heatmap gives in place of a Chart: `values` has the mean of each bin of `rows` and `columns`."""

    title: str
    values: np.ndarray
    unit: str
    scale: Literal["rising", "diverging"]
    limits: tuple[float, float]
    rows: Strip
    columns: Strip
    caption: str
    controls: Sequence[Control]


@dataclass(frozen=True)
class Heatmap(Stored):
    """The choices `rows` and `columns` are places, as in `100-250`, and `k` previews another cut of the tree."""

    room = 780

    def chart(self, views: Views, choices: Choices) -> Window:
        grid: Grid = views.load(GRID)
        colour = Control.of("values", "Colour by", [RELATIVE, "Values as analysed"][not grid.relative :], choices)
        genes, samples, controls = _cut(grid.genes, choices), _cut(grid.samples, choices), [colour]
        if len(orders := _orders(samples)) > 1:
            controls += [order := Control.of("order", samples.noun.capitalize(), list(orders), choices)]
            samples = orders[order.chosen]
        columns = _strip(views, samples, choices.get("columns", ""), MOST_COLUMNS)
        rows = _strip(views, genes, choices.get("rows", ""), min(MOST_ROWS, MOST_CELLS // len(columns.edges)))
        relative = colour.chosen == RELATIVE
        values = _binned(grid, rows, columns, samples.order, relative=relative)
        low, high = (-Z_LIMIT, Z_LIMIT) if relative else grid.limits
        values = values.round(2 - int(np.floor(np.log10((high - low) / 4))))
        scale: Literal["rising", "diverging"] = "diverging" if low == -high else "rising"
        unit = "z-score" if relative else grid.unit
        caption = _caption(rows, columns, _most_read(grid, rows), cut=_k_of(grid.objects, choices))
        return Window("Heatmap", values, unit, scale, (low, high), rows, columns, caption, controls)


def _orders(side: Side) -> dict[str, Side]:
    """The ways to arrange the samples, the most fitting first."""
    if side.grouped or not side.dendrogram:
        return {}
    in_time = {} if side.in_time is None else {"In time order": replace(side, order=side.in_time, dendrogram=None)}
    as_given = replace(side, order=np.arange(len(side.order)), dendrogram=None)
    return in_time | {"By similarity": side, "As in the file": as_given}


def largest_k(side: Side) -> int:
    """A tree can be cut only between objects that differ."""
    if side.dendrogram is None or not side.k:
        return 0
    return min(MOST_DRAWN, int(np.count_nonzero(side.dendrogram.joints[:, 4])) + 1)


def _k_of(side: Side, choices: Choices) -> int | None:
    k = _whole_number(choices.get("k", ""))
    return k if k and k != side.k and k <= largest_k(side) else None


def _whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _cut(side: Side, choices: Choices) -> Side:
    """Undoing the last k − 1 merges splits the places into k runs."""
    if side.dendrogram is None or not (k := _k_of(side, choices)):
        return side
    splits = np.sort(side.dendrogram.spans[len(side.order) - k :, 1])
    runs = np.empty(len(side.order), dtype=np.intp)
    runs[side.order] = np.searchsorted(splits, np.arange(len(runs)), side="right")
    classes = [f"Cluster {number}" for number in range(1, k + 1)]
    clusters = replace(side.tracks[0], values=numbered_by_size(runs) - 1, classes=classes)
    return replace(side, tracks=[clusters, *side.tracks[1:]], k=k)


def _strip(views: Views, side: Side, places: str, most_bins: int) -> Strip:
    total, (first, _, last) = len(side.order), places.partition("-")
    start = min(_whole_number(first) or 0, total - 1)
    stop = min(max(_whole_number(last) or total, start + 1), total)
    bins, members = min(stop - start, most_bins), side.order[start:stop]
    edges = start + np.arange(bins) * (stop - start) // bins
    middles = side.order[(edges + np.append(edges[1:], stop) - 1) // 2]
    tracks = [replace(track, values=track.values[middles]) for track in side.tracks]
    strip = Strip(side.noun, total, start, stop, edges, tracks, side.grouped, bands_of(side, start, stop)[:MOST_ROWS])
    if side.dendrogram:
        strip = replace(strip, links=_links(side.dendrogram, start, stop).round(3).tolist())
    if bins < stop - start:
        return strip
    cloud: Cloud = views.load(side.cloud)
    ids, names = ([texts[member] for member in members.tolist()] for texts in (cloud.ids, cloud.names))
    return replace(strip, members=members, ids=ids, names=names, labels=short_labels(names))


def bands_of(side: Side, start: int, stop: int) -> np.ndarray:
    clusters = side.tracks[0].values[side.order] + 1 if side.k else np.empty(0, dtype=np.intp)
    firsts = np.flatnonzero(np.diff(clusters, prepend=-1))
    bands = np.column_stack([clusters[firsts], firsts, np.append(firsts, len(clusters))[1:]])
    return bands[(bands[:, 1] < stop) & (bands[:, 2] > start)]


def _links(tree: Dendrogram, start: int, stop: int) -> np.ndarray:
    """The largest merges in the window, scaled so that those wholly inside it fill the room."""
    firsts, ends = tree.spans[:, 0], tree.spans[:, 2]
    overlaps = np.minimum(ends, stop) - np.maximum(firsts, start)
    shown = np.flatnonzero(overlaps > 0)
    shown = shown[np.argsort(-overlaps[shown], kind="stable")[:MOST_MERGES]]
    links, inside = tree.joints[shown], (firsts[shown] >= start) & (ends[shown] <= stop)
    tallest = links[inside, 4].max(initial=0) * (1 if inside.all() else 1.1) or links[:, 4].min(initial=1) or 1
    links[:, [1, 3, 4]] = np.minimum(links[:, [1, 3, 4]] / tallest, 1.1)
    return links


def _most_read(grid: Grid, rows: Strip) -> int:
    """How many genes are read for one row."""
    return max(1, MOST_CELLS_READ // len(rows.edges) // grid.values.shape[1])


def _binned(grid: Grid, rows: Strip, columns: Strip, order: np.ndarray, *, relative: bool) -> np.ndarray:
    sizes = np.diff(rows.edges, append=rows.stop)
    taken = np.minimum(sizes, _most_read(grid, rows))
    firsts = np.cumsum(taken) - taken
    steps = np.arange(taken.sum()) - firsts.repeat(taken)
    places = rows.edges.repeat(taken) + steps * sizes.repeat(taken) // taken.repeat(taken)
    means = np.add.reduceat(grid.values[places] if relative else grid.as_analysed(places), firsts) / taken[:, None]
    sums = np.add.reduceat(means[:, order[columns.start : columns.stop]], columns.edges - columns.start, axis=1)
    return sums / np.diff(columns.edges, append=columns.stop)


def _caption(rows: Strip, columns: Strip, most_read: int, cut: int | None) -> str:
    def extent(strip: Strip) -> str:
        whole = f"{strip.total:,} {strip.noun}"
        return whole if strip.stop - strip.start == strip.total else f"{strip.start + 1:,} to {strip.stop:,} of {whole}"

    caption = f"{extent(rows)} by {extent(columns)}."
    for strip, line in ((rows, "row"), (columns, "column")):
        if strip.members is None:
            most = np.diff(strip.edges, append=strip.stop).max()
            sample = f"{most_read:,}, evenly spaced among " if strip is rows and most_read < most else ""
            caption += f" Each {line} is the mean of {sample}up to {most:,}."
    return caption + (f" This previews a cut into {cut}; the files keep the job’s own clusters." if cut else "")
