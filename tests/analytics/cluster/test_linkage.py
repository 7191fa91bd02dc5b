"""Every merge must join a closest pair, which a full matrix under the Lance-Williams update can tell even with ties."""

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import cdist

from analytics.cluster import hierarchical
from analytics.cluster.linkage import chain, twigs
from analytics.journal import Journal
from analytics.recipe.cluster import LINKAGES, Hierarchical
from tests.analytics.awkward import SHAPES, awkward, tables

ON_SQUARES = ("ward.d2", "centroid", "median")
SCIPY_NAMES = {"pearson": "correlation", "manhattan": "cityblock"}


def tree_of(points, linkage, distance="euclidean"):
    options = Hierarchical(method="hierarchical", k=1, linkage=linkage, distance=distance)
    return hierarchical.cluster(points, options, seed=0, journal=Journal()).tree


def updated(linkage, to_a, to_b, between, a, b, sizes):
    if linkage.startswith("ward"):
        return ((a + sizes) * to_a + (b + sizes) * to_b - sizes * between) / (a + b + sizes)
    return {
        "single": np.minimum(to_a, to_b),
        "complete": np.maximum(to_a, to_b),
        "average": (a * to_a + b * to_b) / (a + b),
        "mcquitty": (to_a + to_b) / 2,
        "centroid": (a * to_a + b * to_b) / (a + b) - a * b * between / (a + b) ** 2,
        "median": (to_a + to_b) / 2 - between / 4,
    }[linkage]


def assert_each_merge_joins_a_closest_pair(tree, matrix, linkage, atol=0.0):
    assert is_valid_linkage(tree)
    power = 2 if linkage in ON_SQUARES else 1
    matrix, sizes, slots = matrix**power, np.ones(len(matrix)), list(range(len(matrix)))
    np.fill_diagonal(matrix, np.inf)
    for left, right, height, size in tree:
        a, b = slots[int(left)], slots[int(right)]
        assert_allclose([matrix[a, b], matrix.min()], height**power, rtol=1e-8, atol=atol)
        matrix[a] = matrix[:, a] = updated(linkage, matrix[a], matrix[b], matrix[a, b], sizes[a], sizes[b], sizes)
        matrix[a, a] = matrix[b] = matrix[:, b] = np.inf
        sizes[a] += sizes[b]
        assert size == sizes[a]
        slots.append(a)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("linkage", LINKAGES)
@settings(max_examples=6)
@given(data=st.data())
def test_each_merge_joins_a_closest_pair(shape, linkage, data):
    points = data.draw(tables(shape, most=200))
    others = [] if linkage in ("centroid", "median") else ["manhattan", "pearson", "cosine", "given"]
    distance = data.draw(st.sampled_from(["euclidean", *others]))
    if angular := distance in ("pearson", "cosine"):
        points = points[np.ptp(points, axis=1) > 0]
        assume(len(points) > 1)
    matrix = cdist(points, points, "euclidean" if distance == "given" else SCIPY_NAMES.get(distance, distance))
    tree = tree_of(matrix if distance == "given" else points, linkage, distance)
    assert_each_merge_joins_a_closest_pair(tree, matrix, linkage, atol=1e-12 if angular else 0)


@pytest.mark.parametrize("distance", ["pearson", "cosine"])
@pytest.mark.parametrize("linkage", ["average", "complete"])
def test_a_row_whose_squares_vanish_still_has_its_direction(linkage, distance):
    points = awkward("plain", 20, 5, seed=5)
    shrunk = points * np.where(np.arange(20) == 3, 1e-200, 1)[:, None]
    assert_allclose(tree_of(shrunk, linkage, distance), tree_of(points, linkage, distance))


@pytest.mark.parametrize("linkage", ["ward.d", "complete", "average", "mcquitty"])
@pytest.mark.parametrize("shape", ["plain", "wide range", "duplicates"])
@pytest.mark.parametrize("most_left", [0, chain.MOST_LEFT], ids=["cached rows", "new lists"])
def test_the_tree_is_the_same_when_few_rows_fit_the_memory(monkeypatch, linkage, shape, most_left):
    points = awkward(shape, 1500, 8, seed=3)
    with_room = tree_of(points, linkage)
    monkeypatch.setattr(hierarchical, "BYTES_FOR_ROWS", 1)
    monkeypatch.setattr(chain, "MOST_LEFT", most_left)
    assert_allclose(tree_of(points, linkage), with_room, rtol=1e-10)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(
    ("linkage", "distance"), [("ward.d2", "pearson"), ("ward.d", "manhattan"), ("complete", "euclidean")]
)
def test_short_lists_of_clusters_prove_only_closest_pairs(monkeypatch, shape, linkage, distance):
    points = awkward(shape, 300, 20, seed=4)
    points = points[np.ptp(points, axis=1) > 0]
    for name in ("BYTES_FOR_ROWS", "BYTES_FOR_WARD_ROWS"):
        monkeypatch.setattr(hierarchical, name, 1)
    for name in ("LISTED_POINTS", "LISTED_CLUSTERS"):
        monkeypatch.setattr(twigs, name, 3)
    monkeypatch.setattr(chain, "MOST_LEFT", 0.99)
    matrix = cdist(points, points, SCIPY_NAMES.get(distance, distance))
    assert_each_merge_joins_a_closest_pair(tree_of(points, linkage, distance), matrix, linkage, atol=1e-12)
