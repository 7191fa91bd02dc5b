"""The genes that are high in a sample or group: the cluster, or the branch of the tree, that holds them best."""

import re
from typing import Any, NamedTuple

import numpy as np

from analytics.figures.grid import Cloud, Grid, Side
from analytics.figures.heatmap import FURTHEST_CUT, bands_of, largest_k
from analytics.figures.stored import Views
from analytics.phrases import counted, listed, quoted

SHORTEST_PART_OF_A_NAME = 3
# Genes with a lower mean z-score are not high at all.
LEAST_MEAN = 0.2
MOST_NOT_HIGH = 0.1


class _Run(NamedTuple):
    """Neighbouring places. `number` is their cluster's, or for a branch the k of its cut."""

    number: int
    start: int
    stop: int
    size: str


def peak_facts(views: Views, grid: Grid, name: str) -> dict[str, Any] | None:
    """The genes' places from `start` up to `stop`, the `k` at which they are one cluster, and a sentence about them.

    Where no genes are high there is only the sentence.
    """
    genes = grid.genes
    if genes.k < 1 or not (found := _samples_called(views.load(grid.samples.cloud), name)):
        return None
    samples, where = found
    # One pass over the table, with no copy of a large group's columns.
    weights = np.zeros(grid.values.shape[1], grid.values.dtype)
    weights[samples] = 1 / len(samples)
    sums = np.append(0, np.cumsum(np.einsum("ij,j->i", grid.values, weights), dtype=float))

    def best_of(runs: np.ndarray) -> _Run | None:
        """By the sum of squares that a run explains, so that neither a few odd genes nor many dull ones win."""
        sizes = runs[:, 2] - runs[:, 1]
        means = (sums[runs[:, 2]] - sums[runs[:, 1]]) / sizes
        if not (high := means >= LEAST_MEAN).any():
            return None
        best = (high * means * np.sqrt(sizes)).argmax()
        number, start, stop = runs[best].tolist()
        size = f"{counted(stop - start, genes.noun[:-1])} with a mean z-score of {means[best]:.1f}"
        return _Run(number, start, stop, size)

    bands = bands_of(genes, 0, len(genes.order))
    text, k = f"No cluster stands out in {where}.", genes.k
    if run := best_of(bands[bands[:, 0] > 0]):
        text = f"Cluster {run.number} stands out most in {where}: {run.size}."
    if (branch := best_of(_branches(genes))) and (not run or (branch.start, branch.stop) != (run.start, run.stop)):
        run, k = branch, branch.number
        text += f" A cut into {k} sets apart a clearer branch: {run.size}."
    if not run:
        return {"text": text}
    peaking = int(np.isin(grid.values[run.start : run.stop].argmax(axis=1), samples).sum())
    text += f" Those are now selected. Of them, {peaking:,} {'is' if peaking == 1 else 'are'} highest there."
    if (not_high := np.diff(sums[run.start : run.stop + 1]) <= 0).mean() > MOST_NOT_HIGH:
        text += f" {not_high.mean():.0%} are not even above their own mean, so try more clusters."
    return {"start": run.start, "stop": run.stop, "k": k, "text": text}


def _samples_called(cloud: Cloud, name: str) -> tuple[np.ndarray, str] | None:
    """A sample, else a group, else the samples that have it as words of their names: liver for liver_1 and liver2."""

    def plain(text: str) -> str:
        return text.casefold().replace("_", " ").strip()

    wanted, ids = plain(name), [plain(it) for it in cloud.ids]
    if wanted in ids:
        sample = cloud.ids.index(name) if name in cloud.ids else ids.index(wanted)
        return np.array([sample]), quoted(cloud.ids[sample])
    for colouring in cloud.colourings:
        for code, group in enumerate(colouring.classes or []):
            if plain(group) == wanted:
                return np.flatnonzero(colouring.values == code), f"{quoted(group)} of {quoted(colouring.name)}"
    if len(wanted) < SHORTEST_PART_OF_A_NAME:
        return None
    # "Treated" is not in "untreated", nor "day1" in "day14".
    before, after = (r"\d" if end.isdigit() else r"[^\W\d]" for end in (wanted[0], wanted[-1]))
    as_words = re.compile(f"(?<!{before}){re.escape(wanted)}(?!{after})")
    alike = [at for at, it in enumerate(ids) if as_words.search(it)]
    return (np.array(alike), listed([cloud.ids[at] for at in alike], most=3)) if 0 < len(alike) < len(ids) else None


def _branches(side: Side) -> np.ndarray:
    """For each branch near the root: the fewest clusters of which it is one, its start and its stop."""
    furthest = min(largest_k(side), max(FURTHEST_CUT, side.k))
    if side.dendrogram is None or furthest < 2:
        return np.empty((0, 3), dtype=np.intp)
    spans, cuts = side.dendrogram.spans[::-1][: furthest - 1], np.arange(2, furthest + 1)
    return np.vstack([np.column_stack([cuts, spans[:, :2]]), np.column_stack([cuts, spans[:, 1:]])])
