"""One gene, or one cluster's members, across the samples."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analytics.figures.chart import Axis, Chart, Choices, Control, Line, Mark, Panel, room_for
from analytics.figures.grid import GRID, Cloud, Grid
from analytics.figures.palette import MOST_DRAWN
from analytics.figures.stored import Stored, Views

MOST_CORRELATED = 12
MOST_SAMPLES = 1000
MOST_MEMBERS = 120
MOST_POINTS = 30_000
MOST_DOTS = 70
GENE_HEIGHT, MEMBERS_HEIGHT = 170, 220


@dataclass(frozen=True)
class GeneProfile(Stored):
    """Of the gene whose ID is the choice `gene`, or else of the first."""

    room = room_for(GENE_HEIGHT)

    def chart(self, views: Views, choices: Choices) -> Chart:
        grid: Grid = views.load(GRID)
        genes: Cloud = views.load(grid.genes.cloud)
        place, name = grid.find_gene(views, choices.get("gene", "")) or (0, genes.names[grid.genes.order[0]])
        shown, across = _samples(views, grid)
        values, x = grid.as_analysed(np.array([place]))[0, shown], np.arange(len(shown))
        marks: list[Mark] = [Line(x, values, "ink", name, dots=len(shown) <= MOST_DOTS)]
        if grid.genes.k and (number := _clusters(grid)[place]):
            mean = grid.as_analysed(_some_members(grid, number, 2000)).mean(axis=0)[shown]
            marks.insert(0, Line(x, mean, int(number), f"Mean of cluster {number}", dashed=True))
        return Chart(name, [Panel(across, Axis(grid.unit), marks)], height=GENE_HEIGHT)


@dataclass(frozen=True)
class Members(Stored):
    room = room_for(MEMBERS_HEIGHT)

    def chart(self, views: Views, choices: Choices) -> Chart:
        grid: Grid = views.load(GRID)
        numbers = [str(number) for number in range(1, min(grid.genes.k, MOST_DRAWN) + 1)]
        number = (control := Control.of("cluster", "Cluster", numbers, choices)).place + 1
        shown, across = _samples(views, grid)
        places = _some_members(grid, number, min(MOST_MEMBERS, MOST_POINTS // len(shown)))
        # One line for all, broken after each member.
        y = np.pad(grid.as_analysed(places)[:, shown], [(0, 0), (0, 1)], constant_values=np.nan)
        lines = Line(np.tile(np.arange(len(shown) + 1), len(y)), y.ravel(), number, faint=True)
        size = int(np.count_nonzero(_clusters(grid) == number))
        caption = f"{len(y)} of its {size:,} {grid.genes.noun}, evenly spread over the heatmap." * (len(y) < size)
        panel = Panel(across, Axis(grid.unit), [lines])
        return Chart(
            f"Members of cluster {number}", [panel], height=MEMBERS_HEIGHT, caption=caption, controls=[control]
        )


def gene_facts(views: Views, grid: Grid, gene_id: str) -> dict[str, Any] | None:
    """Its cluster, and the genes most correlated with it. The rows are z-scores, so that is one pass over them."""
    if not (found := grid.find_gene(views, gene_id)):
        return None
    (place, name), cloud = found, views.load(grid.genes.cloud)
    correlations = np.einsum("ij,j->i", grid.values, grid.values[place]) / max(grid.values.shape[1] - 1, 1)
    correlations[place] = 0
    best = np.argsort(-correlations, kind="stable")[:MOST_CORRELATED]
    best = best[correlations[best] > 0]
    correlated = [
        {"id": cloud.ids[member], "name": cloud.names[member], "r": round(r, 3)}
        for member, r in zip(grid.genes.order[best].tolist(), correlations[best].tolist(), strict=True)
    ]
    cluster = int(_clusters(grid)[place]) if grid.genes.k else None
    return {"id": gene_id, "name": name, "place": place, "cluster": cluster, "correlated": correlated}


def _clusters(grid: Grid) -> np.ndarray:
    return grid.genes.tracks[0].values[grid.genes.order] + 1


def _some_members(grid: Grid, number: int, most: int) -> np.ndarray:
    return _evenly(np.flatnonzero(_clusters(grid) == number), most)


def _evenly(things: np.ndarray, most: int) -> np.ndarray:
    return things[np.linspace(0, len(things) - 1, min(most, len(things))).round().astype(np.intp)]


def _samples(views: Views, grid: Grid) -> tuple[np.ndarray, Axis]:
    """In time order, else as in the file; or by cluster, where the samples were grouped."""
    order, in_time = grid.samples.order, grid.samples.in_time
    as_given = np.sort(order) if in_time is None else in_time
    shown, names = (
        _evenly(order if grid.samples.grouped else as_given, MOST_SAMPLES),
        views.load(grid.samples.cloud).names,
    )
    return shown, Axis.named([names[sample] for sample in shown])
