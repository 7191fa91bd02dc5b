"""Compiles every kernel at the first start, so that no later run waits for the compiler."""

import fcntl
import hashlib
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import numpy as np

from analytics.cluster import hierarchical, kmeans, meanshift
from analytics.cluster.linkage.chain import merges_by_chain
from analytics.engine.compiled import CACHE_FOLDER, SOURCES
from analytics.engine.tiles import EUCLIDEAN
from analytics.explain.resume import resume, start_from
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.recipe.cluster import Hierarchical, KMeans, MeanShift
from analytics.recipe.reduce import METHODS, Umap
from analytics.reduce.plan import module_of
from analytics.reduce.trust import trustworthiness


def load_kernels(journal: Journal) -> None:
    """Run each method on a few points. That compiles what the cache lacks, and loads the rest."""
    points, quiet = np.random.default_rng(0).normal(size=(40, 3)), Journal()
    for number, linkage in enumerate(("ward.d2", "single", "average"), 1):
        hierarchical.cluster(points, Hierarchical(method="hierarchical", linkage=linkage), seed=0, journal=quiet)
        journal.advance(number / 7)
    # With no memory to spare, a tree takes the steps that otherwise only large tables need.
    many = np.random.default_rng(0).normal(size=(400, 30))
    merges_by_chain(many, EUCLIDEAN, np.ones(len(many)), hierarchical.ON_ROWS["ward.d"], 0, quiet)
    meanshift.cluster(points, MeanShift(method="meanshift", quantile=0.2), seed=0, journal=quiet)
    journal.advance(4 / 7)
    silhouettes(points, kmeans.cluster(points, KMeans(method="kmeans"), seed=0, journal=quiet).labels, "euclidean")
    resume(start_from(points, np.arange(40) % 2 + 1), np.arange(3) > 0, 1)
    journal.advance(5 / 7)
    for name in ("mds", "nmds", "tsne", "isomap"):
        options = METHODS[name].model_validate({"method": name})
        trustworthiness(
            points, "euclidean", [module_of(options).embed(points, options, seed=0, journal=quiet).coordinates]
        )


def load_umap() -> None:
    """Small graphs, large ones and those in parts each need code of their own."""
    points, options = np.random.default_rng(0).normal(size=(5000, 3)), Umap(method="umap")
    islands = points[:240] + np.arange(240)[:, None] // 20 * 100
    for some in (islands, points):
        module_of(options).embed(some, options, seed=0, journal=Journal())


def prepare_umap() -> None:
    """Its first import compiles for a minute. A priority cannot be raised again, so a lowly process fills the cache."""
    code = f"import os; os.nice(10); from {__name__} import load_umap; load_umap()"
    subprocess.run([sys.executable, "-P", "-c", code], stdin=subprocess.DEVNULL, check=True)
    load_umap()


def compile_once(journal: Journal) -> None:
    """Costs nothing once it is done. Processes that start together wait for the first, and do not repeat its work."""
    done = Path(CACHE_FOLDER, f"{_installation()}.done")
    if done.exists():
        return
    # With no folder to write in, numba keeps its cache beside the code, and each method compiles when first used.
    with suppress(OSError):
        done.parent.mkdir(parents=True, exist_ok=True)
        with (
            done.with_suffix(".lock").open("w") as lock,
            journal.stage("compile", "Preparing, the first time only", until=0),
        ):
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                load_kernels(journal)
                done.touch()


def _installation() -> str:
    """Everything whose change makes numba compile again."""
    sources = [(str(path), path.stat().st_mtime_ns) for path in SOURCES]
    return hashlib.sha256(repr((sys.version, version("numba"), sources)).encode()).hexdigest()[:12]


if __name__ == "__main__":
    compile_once(Journal())
