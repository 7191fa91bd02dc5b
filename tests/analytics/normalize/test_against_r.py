import numpy as np
import pytest
from numpy.testing import assert_allclose

from analytics.normalize.tmm import tmm_size_factors
from tests.analytics.examples import counts, frame, normalized, notes, run

TABLES = {
    **{f"random{seed}": counts(300, 3 + seed, seed=seed) for seed in range(3)},
    "tied": counts(400, 5, mean=2),
    "sparse": np.vstack([counts(400, 6, mean=0.08), np.ones(6)]),
    "zero_rows": np.vstack([counts(), np.zeros((200, 6))]),
    "zero_in_every_gene": counts(120, 4) * np.tile(1 - np.eye(4), (30, 1)),
    "disjoint": np.kron(np.eye(2), np.arange(1.0, 6)[:, None]),
    "proportional": counts(50, 1) * [1, 2, 4],
    "one_giant": np.vstack([counts(), [1e9, 5, 5, 5, 5, 5]]),
    "one_gene": np.array([[5.0, 9, 30]]),
    "one_sample": counts(30, 1),
    "fractional": counts(seed=5) / 7,
}
REFERENCE = """
for (name in names(tables)) {
  x <- tables[[name]]
  bases <- 200 + 37 * seq_len(nrow(x))
  y <- edgeR::calcNormFactors(edgeR::DGEList(x))
  effective <- y$samples$lib.size * y$samples$norm.factors
  give(effective / exp(mean(log(effective))), name, "tmm factors")
  give(edgeR::cpm(x), name, "none cpm")
  give(edgeR::cpm(y), name, "tmm cpm")
  give(edgeR::rpkm(x, bases), name, "none fpkm")
  give(edgeR::rpkm(y, bases), name, "tmm fpkm")
  if (name == "fractional") {
    give(DESeq2::estimateSizeFactorsForMatrix(x), name, "mrn factors")
    next
  }
  d <- DESeq2::DESeqDataSetFromMatrix(x, data.frame(sample = seq_len(ncol(x))), ~1)
  d <- DESeq2::estimateSizeFactors(d, type = if (all(rowSums(x == 0) > 0)) "poscounts" else "ratio")
  give(DESeq2::sizeFactors(d), name, "mrn factors")
  give(DESeq2::counts(d, normalized = TRUE), name, "mrn none")
  give(DESeq2::fpm(d), name, "mrn cpm")
}
give(t(scale(t(tables$random0))), "zscore")
give(scale(tables$random0, scale = FALSE), "center")
"""


@pytest.fixture(scope="module")
def reference(run_r):
    return run_r(REFERENCE, TABLES, packages=["edgeR", "DESeq2"])


@pytest.mark.parametrize("name", TABLES)
def test_tmm_factors_are_edgers(reference, name):
    values = TABLES[name]
    assert_allclose(tmm_size_factors(values, values.sum(axis=0)), reference[f"{name} tmm factors"][:, 0], rtol=1e-8)


@pytest.mark.parametrize("name", TABLES)
def test_mrn_factors_are_deseq2s_and_poscounts_is_noted(reference, name):
    result = run(TABLES[name], normalize={"depth": "mrn"})
    assert_allclose(result.tables["factors"]["size_factor"], reference[f"{name} mrn factors"][:, 0], rtol=1e-8)
    assert ("poscounts" in notes(result)) == (name in ("zero_in_every_gene", "disjoint"))


@pytest.mark.parametrize("depth", ["none", "tmm"])
@pytest.mark.parametrize("unit", ["cpm", "fpkm"])
@pytest.mark.parametrize("name", TABLES)
def test_units_are_edgers(reference, name, depth, unit):
    table = frame(TABLES[name], Length=200 + 37 * np.arange(1, len(TABLES[name]) + 1))
    assert_allclose(normalized(table, depth=depth, unit=unit), reference[f"{name} {depth} {unit}"], rtol=1e-8)


@pytest.mark.parametrize("unit", ["none", "cpm"])
@pytest.mark.parametrize("name", [name for name in TABLES if name != "fractional"])
def test_values_after_mrn_are_deseq2s(reference, name, unit):
    assert_allclose(normalized(TABLES[name], depth="mrn", unit=unit), reference[f"{name} mrn {unit}"], rtol=1e-8)


def test_zscores_and_centring_are_rs_scale(reference):
    assert_allclose(normalized(TABLES["random0"], scale_genes="zscore"), reference["zscore"], atol=1e-10)
    assert_allclose(normalized(TABLES["random0"], scale_samples="center"), reference["center"], atol=1e-9)
