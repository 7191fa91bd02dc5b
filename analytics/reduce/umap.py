"""UMAP (McInnes et al. 2018) by umap-learn, on our exact neighbours."""

import warnings
from collections.abc import Callable

import numpy as np

from analytics.engine.pairs import neighbours
from analytics.engine.space import in_space
from analytics.journal import Journal
from analytics.recipe.reduce import Umap
from analytics.reduce.embedding import Cost, Embedding, few_enough
from analytics.table import Matrix


def cost(count: int, attributes: int, options: Umap) -> Cost:
    return Cost(4e8 + 200 * count * options.neighbors, count * 4e-4)


def embed(points: Matrix, options: Umap, *, seed: int, journal: Journal) -> Embedding:
    count = len(points)
    # umap-learn counts a point among its own neighbours.
    near = few_enough(options.neighbors, max(2, count // 2), "UMAP's neighbours", journal)
    with journal.part(0, 0.1):
        found = neighbours(points, options.distance, near - 1, journal.advance)
    lists = np.column_stack([np.arange(count), found.names])
    # It works in single precision, and its result does not depend on the scale.
    distances = np.pad(found.costs / (found.costs.max() or 1), [(0, 0), (1, 0)])
    placed = in_space(points, options.distance)[0]
    placed = placed - placed.mean(axis=0)
    with journal.part(0.1, 1), warnings.catch_warnings(action="ignore"):
        from umap import UMAP  # takes seconds

        model = UMAP(
            n_neighbors=near,
            n_components=options.dimensions,
            min_dist=options.min_dist,
            precomputed_knn=(lists.astype(np.int32), distances.astype(np.float32)),
            random_state=seed,
            tqdm_kwds={"disable": False, "file": _Progress(journal.advance), "bar_format": "{percentage:.0f}"},
        )
        return Embedding(model.fit_transform(placed / (np.abs(placed).max() or 1)).astype(float))


class _Progress:
    """Stands in for the terminal that umap-learn draws its progress bar on."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance

    def write(self, text: str) -> None:
        if text.strip().isdecimal():
            self._advance(int(text) / 100)

    def flush(self) -> None:
        pass
