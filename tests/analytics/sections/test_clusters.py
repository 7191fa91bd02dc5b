import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.analytics.examples import blobs, cloud, frame, run
from tests.support.page import Page


def page_of(table, k):
    return Page(run(table, cluster={"method": "hierarchical", "k": k}))


def test_profiles_are_cluster_means_and_points_are_named_by_symbol():
    points, groups = blobs()
    page = page_of(frame(points, symbol=[None, *(f"Sym{row}" for row in range(1, 60))]), 3)
    means = [points[groups == group].mean(axis=0) for group in (1, 2, 3)]
    assert_allclose([line.y for line in page.marks("profiles")], means)
    assert page.marks("pca")[0].hover[:2] == ["g0", "Sym1"]


def test_many_profiles_come_twelve_at_a_time():
    page = page_of(cloud(), 14)
    assert [line.colour for line in page.marks("profiles", variant="13 to 14")] == [13, 14]


@pytest.mark.parametrize("points", [cloud(1, 3), cloud(5, 1), np.zeros((3, 3))])
def test_the_smallest_tables_still_give_figures(points):
    page = page_of(points, 1)
    assert [row[1] for row in page.rows("Cluster sizes")] == [str(len(points))]
    assert "profiles" in page.as_sent()
