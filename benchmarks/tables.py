"""The tables that the benchmarks run on, as genes by samples."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from analytics import analyse
from benchmarks.simulate import draw_counts

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def z_scores(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=1, keepdims=True)) / values.std(axis=1, ddof=1, keepdims=True)


def bladder() -> np.ndarray:
    """Dyrskjøt et al. 2004, from Debian's r-bioc-bladderbatch."""
    with tempfile.NamedTemporaryFile() as file:
        code = (
            "library(bladderbatch); data(bladderdata); writeBin(c(t(Biobase::exprs(bladderEset))), commandArgs(TRUE))"
        )
        subprocess.run(["Rscript", "-e", code, file.name], check=True, capture_output=True)
        return z_scores(np.fromfile(file.name).reshape(-1, 57))


def prepared(name: str) -> np.ndarray:
    """A real table as the recommended recipe hands it to the clustering."""
    tables = analyse(REAL_DATA / name, {"preset": "recommended", "cluster": {"method": "kmeans", "k": 1}}).tables
    return np.ascontiguousarray(tables["normalized"].loc[tables["clusters"].index].fillna(0).to_numpy())


def simulated_counts(genes: int, samples: int) -> np.ndarray:
    """Counts with twenty programmes of expression, and levels from silent to very high."""
    random = np.random.default_rng(1)
    programmes = random.normal(0, 1, (20, samples))
    levels = random.normal(3, 3, (genes, 1)) + programmes[random.integers(20, size=genes)] * random.random((genes, 1))
    return draw_counts(levels, random).astype(float)


def write_counts(genes: int, samples: int, path: Path) -> None:
    counts = pl.DataFrame(simulated_counts(genes, samples).astype(int))
    counts.insert_column(0, pl.Series("gene", [f"g{number}" for number in range(genes)])).write_csv(path)


def blobs(genes: int, samples: int, spread: float) -> np.ndarray:
    random = np.random.default_rng(2)
    return random.normal(0, spread, (12, samples))[random.integers(12, size=genes)] + random.normal(
        size=(genes, samples)
    )


TABLES: dict[str, Callable[[], np.ndarray]] = {
    "bladder": bladder,
    "mammary": lambda: prepared("GSE60450_Lactation-GenewiseCounts.txt"),
    "tissues": lambda: prepared("hpa_tissue_consensus.tsv.gz"),
    "small": lambda: z_scores(blobs(500, 12, 1)),
    "few-samples": lambda: z_scores(blobs(12_000, 4, 1)),
    "many-samples": lambda: z_scores(blobs(5_000, 1_000, 0.3)),
    # Whole numbers give tied distances, and then two right trees need not be the same.
    "raw-counts": lambda: simulated_counts(12_000, 24) + np.random.default_rng(3).random((12_000, 24)) / 100,
    "strong-clusters": lambda: blobs(12_000, 30, 10),
    "no-clusters": lambda: blobs(12_000, 30, 0),
}
