"""Each kernel against its library, or against plain distances where the library loses digits, on awkward tables."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MeanShift
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from analytics.cluster.kmeans import lloyd
from analytics.cluster.modes import groups_by_modes
from analytics.cluster.numbering import numbered_by_size
from analytics.engine.assignment import nearest_centres
from analytics.engine.nearest import costs_of, find_nearest, no_nearest
from analytics.engine.reach import reaches
from analytics.engine.screen import screen_of
from analytics.explain.silhouette import silhouettes
from tests.analytics.awkward import SHAPES, tables

pytestmark = pytest.mark.parametrize("shape", SHAPES)
quick = settings(max_examples=12)


@quick
@given(data=st.data(), manhattan=st.booleans())
def test_the_nearest_are_those_of_the_full_matrix(shape, data, manhattan):
    points = data.draw(tables(shape))
    screen, found = screen_of(points, manhattan=manhattan), no_nearest(len(points), 5)
    find_nearest(screen, costs_of(screen), np.arange(len(points)), found)
    matrix = cdist(points, points, "cityblock" if manhattan else "sqeuclidean") + np.diag(np.full(len(points), np.inf))
    assert_allclose(found.costs, np.sort(matrix)[:, :5], rtol=1e-12)
    assert_allclose(np.take_along_axis(matrix, found.names, axis=1), found.costs, rtol=1e-12)


@quick
@given(data=st.data(), share=st.floats(0, 1))
def test_a_reach_is_the_distance_at_its_rank(shape, data, share):
    points = data.draw(tables(shape, most=1500))
    rank = max(1, int(share * len(points)))
    assert_allclose(reaches(points, rank), np.sort(cdist(points, points))[:, rank - 1], rtol=1e-12)


@quick
@given(data=st.data())
def test_each_point_gets_a_nearest_centre_even_of_two_that_nearly_coincide(shape, data):
    points = data.draw(tables(shape))
    centres = np.vstack([points[:3], points[:3] * (1 + 1e-9)])
    matrix, labels = cdist(points, centres), nearest_centres(screen_of(points), centres)
    assert_allclose(matrix[np.arange(len(points)), labels], matrix.min(axis=1), rtol=1e-14)


@quick
@given(data=st.data())
def test_lloyd_ends_where_scikit_learn_does_from_the_same_starts(shape, data):
    points = data.draw(tables(shape))
    assume(len(distinct := np.unique(points, axis=0)) >= 3)
    # Off the grid, so that no point lies exactly between two starts.
    starts = distinct[[0, len(distinct) // 2, -1]] + np.random.default_rng(0).normal(0, 1e-5, (3, points.shape[1]))
    peer = KMeans(3, init=starts, n_init=1, tol=0).fit(points)
    assert lloyd(screen_of(points), starts, 300, 0.0)[0] == pytest.approx(peer.inertia_, rel=1e-6)


@quick
@given(data=st.data(), share=st.floats(0.05, 0.6), cluster_all=st.booleans())
def test_mean_shift_gives_scikit_learns_partition(shape, data, share, cluster_all):
    points = data.draw(tables(shape, most=130))
    assume((bandwidth := 1.001 * np.quantile(cdist(points, points), share)) > 0)
    # scikit-learn's distances lose their digits far from the origin, and a shift does not change the answer.
    theirs = MeanShift(bandwidth=bandwidth, cluster_all=cluster_all).fit_predict(points - 1e7 * (shape == "offset"))
    ours = groups_by_modes(points, bandwidth, None, cluster_all, lambda _: None)
    assert_array_equal(ours < 0, theirs < 0)
    assert adjusted_rand_score(ours, theirs) == 1


@quick
@given(data=st.data(), k=st.sampled_from([2, 5]), metric=st.sampled_from(["euclidean", "manhattan"]))
def test_silhouettes_are_scikit_learns(shape, data, k, metric):
    points = data.draw(tables(shape, most=700))
    labels = numbered_by_size(np.random.default_rng(k).permutation(len(points)) % k)
    matrix = cdist(points, points, "cityblock" if metric == "manhattan" else metric)
    expected = silhouette_samples(matrix, labels, metric="precomputed")
    assert_allclose(silhouettes(points, labels, metric), expected, atol=1e-10)
    assert_allclose(silhouettes(matrix, labels, "given"), expected, atol=1e-10)
