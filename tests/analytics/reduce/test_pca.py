import numpy as np
import pytest
from numpy.testing import assert_allclose

from analytics import InputError
from tests.analytics.examples import cloud, notes, run

TABLES = {
    "tall": cloud(50, 6),
    "wide": cloud(6, 50),
    "far_from_zero": cloud() + 1e7,
    "one_dominant_axis": cloud() * [1e6, 1, 2, 3, 4, 5],
    "duplicates": np.repeat(cloud(5), 3, axis=0),
}
REFERENCE = """
for (name in names(tables)) {
  p <- prcomp(tables[[name]])
  give(p$x[, 1:3], name, "scores")
  give(p$rotation[, 1:3], name, "loadings")
  give(p$sdev^2, name, "variances")
  give(prcomp(tables[[name]], scale. = TRUE)$x[, 1:3], name, "standardized")
}
"""


@pytest.fixture(scope="module")
def reference(run_r):
    return run_r(REFERENCE, TABLES)


def pca(points, dimensions=2, **options):
    return run(points, reduce=[{"method": "pca", "dimensions": dimensions, **options}])


@pytest.mark.parametrize("solver", ["auto", "full", "arpack", "randomized"])
@pytest.mark.parametrize("name", TABLES)
def test_pca_is_prcomp_with_each_largest_loading_positive(reference, name, solver):
    result = pca(TABLES[name], 3, solver=solver)
    loadings, variances = reference[f"{name} loadings"], reference[f"{name} variances"]
    signs = np.sign(loadings[np.abs(loadings).argmax(axis=0), range(3)])
    assert_allclose(result.tables["pca"], reference[f"{name} scores"] * signs, atol=1e-6)
    assert_allclose(result.tables["pca_loadings"], loadings * signs, atol=1e-6)
    assert_allclose(result.summary["reduce"]["pca"]["variance"], variances[:3, 0], rtol=1e-6)
    assert_allclose(result.summary["reduce"]["pca"]["explained"], variances[:3, 0] / variances.sum(), rtol=1e-6)


@pytest.mark.parametrize("name", TABLES)
def test_pca_on_correlations_is_prcomp_with_scaling(reference, name):
    scores = pca(TABLES[name], 3, standardize=True).tables["pca"]
    assert_allclose(scores.abs(), np.abs(reference[f"{name} standardized"]), atol=1e-6)


def test_rounding_does_not_decide_the_sign():
    assert pca(cloud(9, 1) * [1, -1 - 1e-13], 1).tables["pca_loadings"].loc["s0", "dim1"] > 0


def test_too_many_dimensions_are_lowered_with_a_note():
    result = pca(cloud(3), 5)
    assert list(result.tables["pca"]) == ["dim1", "dim2"]
    assert "only 2 principal components" in notes(result)


def test_identical_objects_lie_at_the_origin():
    assert (pca(np.ones((4, 3))).tables["pca"].to_numpy() == 0).all()


def test_one_object_is_refused():
    with pytest.raises(InputError, match="at least 2 objects"):
        pca(cloud(1))
