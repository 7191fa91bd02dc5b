"""Which clusters come back when the objects are resampled (Hennig 2007), as R's fpc::clusterboot measures it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.errors import InputError
from analytics.explain.again import cluster_again, settled_options
from analytics.explain.agreement import cross_table
from analytics.explain.rounds import require_clustering, run_rounds, shortfall
from analytics.phrases import counted
from analytics.report.frames import frame_of
from analytics.table import Indices, Matrix, Vector

DISSOLVED, DOUBTFUL, STABLE, HIGHLY_STABLE = 0.5, 0.6, 0.75, 0.85
# The share of the objects that a bootstrap sample holds.
DRAWN = 1 - 1 / np.e
WAY_OUT = "Ask for fewer rounds (stability.rounds), or cluster fewer genes (select.top_variable)."


@dataclass(frozen=True)
class Recovery:
    """Each cluster's best Jaccard index (columns) in each round (rows)."""

    indices: Matrix

    @property
    def jaccard(self) -> Vector:
        return self.indices.mean(axis=0)

    @property
    def dissolved(self) -> Indices:
        return np.count_nonzero(self.indices <= DISSOLVED, axis=0)

    def tables(self) -> dict[str, pl.DataFrame]:
        numbers = pl.Series("cluster", np.arange(1, len(self.jaccard) + 1))
        recovered = np.count_nonzero(self.indices > STABLE, axis=0)
        columns = {"jaccard": self.jaccard, "dissolved": self.dissolved, "recovered": recovered}
        return {"stability": frame_of(numbers, columns.items())}

    def summary(self) -> dict[str, Any]:
        stable = np.flatnonzero(self.jaccard >= STABLE) + 1
        return {"stability": {"rounds": len(self.indices), "jaccard": self.jaccard.tolist(), "stable": stable.tolist()}}


def check(analysis: Analysis) -> None:
    require_clustering(analysis, "stability")
    assert analysis.recipe.stability
    rounds = analysis.recipe.stability.rounds
    if short := shortfall(analysis, rounds, share=DRAWN, restarts=True):
        fitting = f"About {counted(int(short.rounds), 'round')} would fit. " if short.rounds >= 1 else ""
        raise InputError(f"Resampling {counted(rounds, 'time')} needs {short.cost}. {fitting}{WAY_OUT}")


def study(analysis: Analysis) -> Recovery | None:
    recipe, space, clustering = analysis.recipe, analysis.clustered, analysis.clustering
    assert recipe.stability
    assert space
    assert clustering
    if (options := settled_options(analysis, "stability")) is None:
        return None

    def one_round(number: int) -> Vector:
        drawn, seed = resample(len(space.points), recipe.seed, number)
        points = space.points[np.ix_(drawn, drawn)] if options.metric == "given" else space.points[drawn]
        again = cluster_again(points, options, seed=seed)
        return best_jaccard(clustering.labels[drawn], again, len(clustering.sizes))

    rounds = run_rounds(analysis, one_round, range(recipe.stability.rounds), study="stability", way_out=WAY_OUT)
    return None if rounds is None else Recovery(np.array(rounds))


def resample(count: int, seed: int, number: int) -> tuple[Indices, int]:
    """The objects that n draws with replacement reach, each once, and a seed for clustering them."""
    random = np.random.default_rng([seed, number])
    return np.unique(random.integers(count, size=count)), int(random.integers(1 << 31))


def best_jaccard(before: Indices, after: Indices, k: int) -> Vector:
    """Each of the k clusters against the new one most like it. The unassigned are no cluster; one not drawn gets 0."""
    shared = cross_table(before, after)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    best = (shared / np.maximum(either, 1))[1:, 1:].max(axis=1, initial=0)
    return np.pad(best, (0, k - len(best)))
