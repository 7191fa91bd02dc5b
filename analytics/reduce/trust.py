"""Trustworthiness (Venna and Kaski 2001): whether neighbours on a map were near each other in the data."""

from collections.abc import Callable

import numpy as np

from analytics.engine.compiled import inlined, kernel
from analytics.engine.lanes import DOUBLES
from analytics.engine.pairs import neighbours
from analytics.engine.space import in_space
from analytics.engine.tiles import EUCLIDEAN, SQUARED, Panels, aligned, fill_distances, packed, rows_per_piece
from analytics.recipe.cluster import Distance
from analytics.table import Indices, Matrix, Vector
from analytics.threads import in_order, spans

NEIGHBOURS = 10
# The score is a mean over the objects. Past the first number, a sample of the second gives it much sooner.
MOST_JUDGED_WHOLE, SAMPLE = 10_000, 2000


def trustworthiness(
    points: Matrix, metric: Distance, maps: list[Matrix], advance: Callable[[float], None] | None = None
) -> list[float | None]:
    """One score per map, from one pass over the data's distances. Tied distances share their best rank."""
    count, near = len(points), min(NEIGHBOURS, (len(points) - 1) // 2)
    if near < 1:
        return [None] * len(maps)
    judged = np.arange(count)
    if count > MOST_JUDGED_WHOLE:
        judged = np.sort(np.random.default_rng(0).choice(count, SAMPLE, replace=False))
    on_maps = np.stack([neighbours(coordinates, "euclidean", near, of=judged).names for coordinates in maps])
    points, form = in_space(points, metric)
    panels = packed(points)

    def penalties(piece: slice) -> Indices:
        sums, rows = np.zeros(len(maps), dtype=np.intp), aligned((8, len(panels) * DOUBLES))
        _penalize(points, judged[piece], panels, SQUARED if form == EUCLIDEAN else form, on_maps, rows, sums)
        return sums

    total = np.sum(list(in_order(penalties, spans(len(judged), rows_per_piece(panels)), advance)), axis=0)
    return (1 - 2 * total / (len(judged) * near * (2 * count - 3 * near - 1))).tolist()


@kernel
def _penalize(
    points: Matrix, which: Indices, panels: Panels, form: int, on_maps: Indices, rows: Matrix, sums: Indices
) -> None:
    near = on_maps.shape[2]
    for start in range(0, len(which), len(rows)):
        block = which[start : start + len(rows)]
        fill_distances(rows, points, block, panels, form)
        for row in range(len(block)):
            distances = rows[row]
            for number in range(len(on_maps)):
                listed = on_maps[number, block[row]]
                # Five at a time, so that one reading of the row serves them all.
                for first in range(0, near, 5):
                    a, b = distances[listed[first]], distances[listed[min(first + 1, near - 1)]]
                    c, d = distances[listed[min(first + 2, near - 1)]], distances[listed[min(first + 3, near - 1)]]
                    ranks = _count_below(distances, a, b, c, d, distances[listed[min(first + 4, near - 1)]])
                    for place in range(min(5, near - first)):
                        sums[number] += max(ranks[place] - near, 0)


@inlined
def _count_below(values: Vector, a: float, b: float, c: float, d: float, e: float) -> tuple[int, ...]:
    under_a = under_b = under_c = under_d = under_e = 0
    for at in range(len(values)):
        value = values[at]
        under_a, under_b, under_c = under_a + (value < a), under_b + (value < b), under_c + (value < c)
        under_d, under_e = under_d + (value < d), under_e + (value < e)
    return under_a, under_b, under_c, under_d, under_e
