"""UMAP (McInnes et al. 2018) by umap-learn, on our exact neighbours."""

import os
import warnings
from collections.abc import Callable
from importlib import import_module

import numpy as np

from analytics.engine.pairs import neighbours
from analytics.engine.space import in_space
from analytics.journal import Journal
from analytics.recipe.reduce import Umap
from analytics.reduce.embedding import Cost, Embedding, few_enough, seconds_for_pairs
from analytics.table import Matrix
from analytics.threads import thread_count

# Below this, the threads would mostly wait for each other.
FEWEST_FOR_THREADS = 1000


def cost(count: int, attributes: int, options: Umap) -> Cost:
    links = count * min(options.neighbors, count)
    return Cost(1.5e8 + 200 * links, 0.3 + count * 1e-4 + links * 3e-6 + seconds_for_pairs(count, attributes) / 2)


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
    # Threads that spin while they wait make it many times slower whenever another job shares the cores.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    with journal.part(0.1, 1), warnings.catch_warnings(action="ignore"):
        model = import_module("umap").UMAP(  # the import takes seconds
            n_neighbors=near,
            n_components=options.dimensions,
            min_dist=options.min_dist,
            precomputed_knn=(lists.astype(np.int32), distances.astype(np.float32)),
            random_state=seed,
            # The newer layout is several times as fast, and gives the same map on any number of threads.
            compatibility_layout=False,
            n_jobs=1 if count < FEWEST_FOR_THREADS else thread_count(),
            tqdm_kwds={"disable": False, "file": _Progress(journal.advance), **_Progress.BAR},
        )
        return Embedding(model.fit_transform(placed / (np.abs(placed).max() or 1)).astype(float))


class _Progress:
    """Stands in for the terminal that umap-learn draws its progress bar on."""

    BAR = {"bar_format": "{percentage:.0f}", "mininterval": 0, "miniters": 10}

    def __init__(self, advance: Callable[[float], None]) -> None:
        self._advance = advance

    def write(self, text: str) -> None:
        if text.strip().isdecimal():
            self._advance(int(text) / 100)

    def flush(self) -> None:
        pass
