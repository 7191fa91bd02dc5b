"""Simulated read counts. `python -m benchmarks.simulate` writes the site's example of many tissues."""

from pathlib import Path

import numpy as np
import polars as pl

TISSUES = (
    "brain",
    "cerebellum",
    "heart",
    "muscle",
    "liver",
    "kidney",
    "lung",
    "colon",
    "spleen",
    "blood",
    "testis",
    "skin",
)
# The tissues in which each group of genes is raised.
PROGRAMMES = ((0, 1), (2, 3), (4,), (4, 5), (6, 11), (7,), (8, 9), (10,))
EXAMPLE = Path(__file__).parent.parent / "static" / "examples" / "simulated_tissues.tsv"


def draw_counts(log2_means: np.ndarray, random: np.random.Generator, *, dispersion: float = 0.08) -> np.ndarray:
    """Negative binomial counts around these means, in libraries of uneven depth."""
    means = 2**log2_means * random.uniform(0.5, 2, log2_means.shape[1])
    return random.poisson(random.gamma(1 / dispersion, means * dispersion))


def tissue_example(genes: int = 3000, replicates: int = 2) -> pl.DataFrame:
    random = np.random.default_rng(0)
    shares = np.linspace(3, 1, len(PROGRAMMES))
    programmes = random.choice(len(PROGRAMMES), genes, p=shares / shares.sum())
    raised = np.array([[tissue in programme for tissue in range(len(TISSUES))] for programme in PROGRAMMES])
    levels = random.normal(4, 2.2, (genes, 1)) + random.normal(0, 0.45, (genes, len(TISSUES)))
    levels += raised[programmes] * random.uniform(1, 4.5, (genes, 1))
    counts = draw_counts(np.repeat(levels, replicates, axis=1), random)
    samples = [f"{tissue}_{number}" for tissue in TISSUES for number in range(1, replicates + 1)]
    ids = [f"SIM{number:04}" for number in range(1, genes + 1)]
    lengths = random.lognormal(7.7, 0.6, genes).astype(int)
    return pl.DataFrame({"simulated_gene": ids, "Length": lengths, **dict(zip(samples, counts.T, strict=True))})


if __name__ == "__main__":
    tissue_example().write_csv(EXAMPLE, separator="\t")
