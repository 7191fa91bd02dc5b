"""Classical scaling and correspondence analysis, against R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from tests.analytics.examples import cloud, counts, distance_frame, notes, run

# Past 200 objects the axes are found by iteration.
POINTS = {"six": cloud(6), "duplicates": np.repeat(cloud(8), 2, axis=0), "many": cloud(230) * [6, 5, 4, 3, 2, 1]}
COUNTS = {"tall": counts(60, 6), "wide": counts(6, 40), "sparse": counts(40, 7, mean=1) + np.eye(40, 7) + np.eye(7)[0]}
DISTANCES = ("euclidean", "manhattan", "pearson", "spearman")
CMDSCALE = """
for (name in names(tables)) {
  x <- tables[[name]]
  for (how in c("euclidean", "manhattan")) give(cmdscale(dist(x, how), 3), name, how)
  for (how in c("pearson", "spearman")) give(cmdscale(as.dist(1 - cor(t(x), method = how)), 3), name, how)
}
"""
CA = """
for (name in names(tables)) {
  fit <- ca::ca(tables[[name]])
  give(fit$rowcoord[, 1:3] %*% diag(fit$sv[1:3]), name, "rows")
  give(fit$colcoord[, 1:3] %*% diag(fit$sv[1:3]), name, "columns")
  give(fit$sv^2, name, "inertia")
}
"""


@pytest.fixture(scope="module")
def cmdscale(run_r):
    return run_r(CMDSCALE, POINTS)


@pytest.fixture(scope="module")
def ca(run_r):
    return run_r(CA, COUNTS, ["ca"])


def assert_same_but_for_signs(ours, theirs):
    ours = np.asarray(ours)
    theirs = theirs[:, : ours.shape[1]]
    assert_allclose(ours, theirs * np.sign((ours * theirs).sum(axis=0)), atol=1e-6)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("name", POINTS)
def test_classical_scaling_is_cmdscale(cmdscale, name, distance, dimensions):
    result = run(POINTS[name], reduce=[{"method": "pcoa", "distance": distance, "dimensions": dimensions}])
    assert_same_but_for_signs(result.tables["pcoa"], cmdscale[f"{name} {distance}"])


@pytest.mark.parametrize("name", POINTS)
def test_a_given_matrix_is_scaled_as_it_is(cmdscale, name):
    table = distance_frame(squareform(pdist(POINTS[name], "cityblock")))
    assert_same_but_for_signs(run(table, reduce=[{"method": "pcoa"}]).tables["pcoa"], cmdscale[f"{name} manhattan"])


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", COUNTS)
def test_correspondence_analysis_is_rs_ca_on_the_values_before_log2(ca, name, dimensions):
    result = run(COUNTS[name], normalize={"log2": True}, reduce=[{"method": "ca", "dimensions": dimensions}])
    together = np.vstack([result.tables["ca"], result.tables["ca_features"]])
    assert_same_but_for_signs(together, np.vstack([ca[f"{name} rows"], ca[f"{name} columns"]]))
    inertia, facts = ca[f"{name} inertia"].ravel(), result.summary["reduce"]["ca"]
    assert_allclose(facts["inertia"], inertia[:dimensions], rtol=1e-6)
    assert_allclose(facts["explained"], inertia[:dimensions] / inertia.sum(), rtol=1e-6)


def test_a_gene_with_only_zeros_lies_at_the_origin_and_moves_no_other(ca):
    result = run(np.vstack([COUNTS["tall"], np.zeros(6)]), reduce=[{"method": "ca"}])
    assert_same_but_for_signs(result.tables["ca"], np.vstack([ca["tall rows"], np.zeros(3)]))
    assert "only zeros at the origin" in notes(result)
