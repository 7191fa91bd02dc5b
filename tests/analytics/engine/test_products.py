"""Products lose the digits of points that are close beside their length: here, tight groups far from each other."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from analytics.cluster import hierarchical
from analytics.engine.pairs import neighbours
from analytics.engine.reach import reaches
from analytics.engine.space import near_origin
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.recipe.cluster import Hierarchical

pytestmark = pytest.mark.parametrize("apart", [10, 1e3, 1e7])


def tight_groups(apart):
    random = np.random.default_rng(0)
    return random.normal(size=(240, 40)) + apart * random.normal(size=(3, 40))[np.arange(240) % 3]


def test_searches_tell_close_points_apart(apart):
    points = tight_groups(apart)
    by_rank = np.sort(cdist(points, points))
    assert_allclose(neighbours(points, "euclidean", 5).costs, by_rank[:, 1:6], rtol=1e-12)
    assert_allclose(reaches(points, 30), by_rank[:, 29], rtol=1e-12)


def test_silhouettes_keep_their_digits(apart):
    points, labels = tight_groups(apart), np.arange(240) % 6 + 1
    expected = silhouette_samples(cdist(points, points), labels, metric="precomputed")
    assert_allclose(silhouettes(points, labels, "euclidean"), expected, rtol=0, atol=1e-12)


def test_heights_keep_their_digits(apart):
    points, options = tight_groups(apart), Hierarchical(method="hierarchical", k=1, linkage="average")
    tree = hierarchical.cluster(points, options, seed=0, journal=Journal()).tree
    assert_allclose(tree[:, 2], linkage(points, "average")[:, 2], rtol=1e-12)


def test_moving_to_the_origin_changes_no_difference(apart):
    points = (np.abs(tight_groups(apart)) + 0.1) * np.resize([1, -1], 40)
    assert_array_equal(np.diff(near_origin(points), axis=0), np.diff(points, axis=0))
