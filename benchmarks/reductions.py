"""t-SNE, UMAP, Isomap and metric MDS beside their peers, each with its default options.

python -m benchmarks.reductions [--tables NAME...] [--only TEXT...] [--dimensions 2|3]
"""

import argparse
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import openTSNE
from sklearn.manifold import MDS, Isomap
from threadpoolctl import threadpool_limits
from umap import UMAP

from analytics.engine.pairs import padded_distances
from analytics.journal import Journal
from analytics.recipe.reduce import METHODS
from analytics.reduce.plan import module_of
from analytics.reduce.stress import judged_by_distances
from analytics.reduce.trust import trustworthiness
from analytics.warm_up import load_kernels, load_umap
from benchmarks.contest import Contest, print_heading, run_contest, unthrottle_blas
from benchmarks.tables import TABLES

Peer = Callable[[np.ndarray], np.ndarray]


def ours(points: np.ndarray, method: str, dimensions: int) -> np.ndarray:
    options = METHODS[method](method=method, dimensions=dimensions)
    with threadpool_limits(1, "blas"):  # as in a job
        return module_of(options).embed(points, options, seed=0, journal=Journal()).coordinates


def as_trustworthy(points: np.ndarray, our: np.ndarray, their: np.ndarray) -> bool:
    our_trust, their_trust = trustworthiness(points, "euclidean", [our, np.asarray(their, dtype=float)])
    return our_trust >= their_trust - 0.01


def no_more_stressed(points: np.ndarray, our: np.ndarray, their: np.ndarray) -> bool:
    distances = padded_distances(points, "euclidean")
    our_stress, their_stress = (judged_by_distances(it, distances).facts["stress"] for it in (our, their))
    return our_stress <= their_stress


def contests(table: np.ndarray, dimensions: int) -> Iterator[Contest]:
    def contest(method: str, genes: int, peer: str, target: float, *peers: Peer) -> Contest:
        points = table[np.sort(np.random.default_rng(0).permutation(len(table))[:genes])]
        return Contest(
            f"{METHODS[method](method=method).in_words()}, {len(points):,} genes",
            peer,
            target,
            partial(ours, points, method, dimensions),
            [partial(embed, points) for embed in peers],
            partial(no_more_stressed if method == "mds" else as_trustworthy, points),
        )

    tsne = partial(openTSNE.TSNE, dimensions, n_jobs=-1, random_state=0)
    gradients = ("bh", "fft") if dimensions == 2 else ("bh",)
    yield contest("tsne", 10_000, "openTSNE", 2, *(tsne(negative_gradient_method=it).fit for it in gradients))
    # The older layout, which is still the default, takes about ten times as long.
    umap = UMAP(n_components=dimensions, random_state=0, compatibility_layout=False)
    warm = contest("umap", 10_000, "umap-learn, seeded and warm", 1, umap.fit_transform)
    warm.peers[0]()  # on these very points, since another table may leave some of its code uncompiled
    yield warm
    isomap = Isomap(n_neighbors=10, n_components=dimensions, n_jobs=-1)
    yield contest("isomap", 5000, "scikit-learn", 2, isomap.fit_transform)
    mds = MDS(dimensions, n_init=1, init="classical_mds", n_jobs=-1)
    yield contest("mds", 2000, "scikit-learn", 5, mds.fit_transform)


def main() -> int:
    unthrottle_blas()
    warnings.simplefilter("ignore")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--only", nargs="+", default=[""], help="only the rows whose work holds one of these texts")
    parser.add_argument("--dimensions", type=int, choices=[2, 3], default=2)
    arguments, agreed = parser.parse_args(), True
    load_kernels(Journal())
    load_umap()
    for name in arguments.tables:
        points = TABLES[name]()
        print_heading(f"{name}: {len(points):,} × {points.shape[1]:,}")
        for contest in contests(points, arguments.dimensions):
            if any(text.lower() in contest.work.lower() for text in arguments.only):
                agreed &= run_contest(contest)
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
