"""The genes that are high in a sample or group: the cluster, or the branch of the tree, that holds them best."""

from typing import Any

import numpy as np

from analytics.figures.grid import Cloud, Grid, Side
from analytics.figures.heatmap import FURTHEST_CUT, bands_of, largest_k
from analytics.figures.stored import Views
from analytics.phrases import counted, listed, quoted

SHORTEST_PART_OF_A_NAME = 3


def peak_facts(views: Views, grid: Grid, name: str) -> dict[str, Any] | None:
    """The genes' places from `start` up to `stop`, the `k` at which they are one cluster, and a sentence about them."""
    genes = grid.genes
    if genes.k < 1 or not (found := _samples_called(views.load(grid.samples.cloud), name)):
        return None
    samples, where = found
    sums = np.append(0, np.cumsum(grid.values[:, samples].mean(axis=1), dtype=float))

    def best_of(runs: np.ndarray) -> tuple[int, int, int, str]:
        """By the sum of squares that a run explains, so that neither a few odd genes nor many dull ones win."""
        totals, sizes = sums[runs[:, 2]] - sums[runs[:, 1]], runs[:, 2] - runs[:, 1]
        best = (totals / np.sqrt(sizes)).argmax()
        number, start, stop = runs[best].tolist()
        mean = totals[best] / sizes[best]
        return number, start, stop, f"{counted(stop - start, genes.noun[:-1])} with a mean z-score of {mean:z.1f}"

    bands = bands_of(genes, 0, len(genes.order))
    number, start, stop, size = best_of(bands[bands[:, 0] > 0])
    text, k = f"Cluster {number} stands out most in {where}: {size}.", genes.k
    if len(branches := _branches(genes)) and (branch := best_of(branches))[1:3] != (start, stop):
        k, start, stop, size = branch
        text += f" A cut into {k} sets apart a clearer branch: {size}."
    return {"start": start, "stop": stop, "k": k, "text": f"{text} Those are now selected."}


def _samples_called(cloud: Cloud, name: str) -> tuple[np.ndarray, str] | None:
    """A sample, else a group, else the samples that have it in their names: liver for liver_1 and liver_2."""

    def plain(text: str) -> str:
        return text.casefold().replace("_", " ").strip()

    wanted, ids = plain(name), [plain(it) for it in cloud.ids]
    if wanted in ids:
        return np.array([ids.index(wanted)]), quoted(cloud.ids[ids.index(wanted)])
    for colouring in cloud.colourings:
        for code, group in enumerate(colouring.classes or []):
            if plain(group) == wanted:
                return np.flatnonzero(colouring.values == code), quoted(group)
    alike = [at for at, it in enumerate(ids) if wanted in it] if len(wanted) >= SHORTEST_PART_OF_A_NAME else []
    return (np.array(alike), listed([cloud.ids[at] for at in alike], most=3)) if 0 < len(alike) < len(ids) else None


def _branches(side: Side) -> np.ndarray:
    """For each branch near the root: the fewest clusters of which it is one, its start and its stop."""
    furthest = min(largest_k(side), max(FURTHEST_CUT, side.k))
    if side.dendrogram is None or furthest < 2:
        return np.empty((0, 3), dtype=np.intp)
    spans, cuts = side.dendrogram.spans[::-1][: furthest - 1], np.arange(2, furthest + 1)
    return np.vstack([np.column_stack([cuts, spans[:, :2]]), np.column_stack([cuts, spans[:, 1:]])])
