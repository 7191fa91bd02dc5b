"""Metric and non-metric MDS, Isomap and trustworthiness, against scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn import manifold
from sklearn.isotonic import IsotonicRegression

from analytics.reduce.trust import trustworthiness
from tests.analytics.awkward import awkward
from tests.analytics.examples import blobs, cloud, distance_frame, notes, run

POINTS = {"six": cloud(6), "plain": awkward("plain", 150, 8, 1), "duplicates": awkward("duplicates", 70, 8, 2)}


def mapped(points, method, **options):
    result = run(points, reduce=[{"method": method, **options}])
    return result.tables[method].to_numpy(), result.summary["reduce"][method]


def stress(aimed, coordinates):
    return np.linalg.norm(aimed - pdist(coordinates)) / np.linalg.norm(pdist(coordinates))


def rank_stress(given, coordinates):
    return stress(IsotonicRegression().fit_transform(given, pdist(coordinates)), coordinates)


def their_scaling(given, dimensions, *, metric_mds):
    model = manifold.MDS(dimensions, metric_mds=metric_mds, metric="precomputed", n_init=1, init="classical_mds")
    return model.fit_transform(squareform(given))


@pytest.mark.parametrize(("distance", "theirs"), [("euclidean", "euclidean"), ("pearson", "correlation")])
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", POINTS)
def test_metric_mds_reports_its_stress_and_it_is_as_low_as_scikit_learns(name, dimensions, distance, theirs):
    given = pdist(POINTS[name], theirs)
    ours, facts = mapped(POINTS[name], "mds", dimensions=dimensions, distance=distance)
    assert facts["stress"] == pytest.approx(stress(given, ours))
    assert facts["sstress"] == pytest.approx(np.linalg.norm(given**2 - pdist(ours) ** 2) / np.linalg.norm(given**2))
    assert facts["stress"] <= stress(given, their_scaling(given, dimensions, metric_mds=True)) + 1e-4


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", POINTS)
def test_non_metric_mds_reports_its_stress_and_it_is_as_low_as_scikit_learns(name, dimensions):
    given = pdist(POINTS[name])
    ours, facts = mapped(POINTS[name], "nmds", dimensions=dimensions)
    assert facts["stress"] == pytest.approx(rank_stress(given, ours), abs=1e-9)
    assert facts["stress"] <= rank_stress(given, their_scaling(given, dimensions, metric_mds=False)) + 2e-3


def test_non_metric_mds_recovers_a_plane_from_the_order_of_its_distances():
    table = distance_frame(squareform(pdist(plane := cloud(40, 2))) ** 3)
    ours, facts = mapped(table, "nmds")
    assert facts["stress"] < 0.01
    assert np.corrcoef(pdist(ours), pdist(plane))[0, 1] > 0.999


@pytest.mark.parametrize("method", ["mds", "nmds"])
def test_a_given_matrix_gives_the_map_of_its_table(method):
    points = POINTS["plain"]
    from_matrix = mapped(distance_frame(squareform(pdist(points, "cityblock"))), method)[0]
    assert_allclose(from_matrix, mapped(points, method, distance="manhattan")[0], atol=1e-6)


@pytest.mark.filterwarnings("ignore:The number of connected", "ignore:Changing the sparsity")
@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    ("points", "neighbours", "radius"),
    [(cloud(6), 3, None), (cloud(260, 4), 7, None), (cloud(90, 3), None, 2.5), (blobs()[0], 4, None)],
    ids=["six", "many", "radius", "in parts"],
)
def test_isomap_is_scikit_learns(points, neighbours, radius, dimensions):
    theirs = manifold.Isomap(n_neighbors=neighbours, radius=radius, n_components=dimensions).fit_transform(points)
    ours, _ = mapped(points, "isomap", neighbors=neighbours or 10, radius=radius, dimensions=dimensions)
    assert_allclose(pdist(ours), pdist(theirs), atol=1e-6)


def test_isomap_joins_objects_that_are_all_out_of_reach_into_a_chain():
    line = np.arange(50.0)[:, None] ** 1.1 * [1, 1]
    result = run(line, reduce=[{"method": "isomap", "radius": 0.1}])
    assert_allclose(pdist(result.tables["isomap"]), pdist(line), atol=1e-6)
    assert "fell into 50 parts" in notes(result)


@pytest.mark.parametrize(("count", "neighbours"), [(4, 1), (6, 2), (15, 7), (33, 10), (700, 10)])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "given"])
def test_trustworthiness_is_scikit_learns(count, neighbours, metric):
    points = cloud(count)
    maps, given = [points[:, :2], points[:, 3:], cloud(count, 2, seed=1)], squareform(pdist(points))
    table, theirs = (given, "precomputed") if metric == "given" else (points, metric)
    expected = [manifold.trustworthiness(table, it, n_neighbors=neighbours, metric=theirs) for it in maps]
    assert trustworthiness(table, metric, maps) == pytest.approx(expected)
