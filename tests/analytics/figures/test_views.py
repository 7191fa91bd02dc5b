import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from analytics.figures.views import views_of
from analytics.journal import Journal
from analytics.pipeline import run
from analytics.read.inputs import Inputs
from analytics.recipe import parse_recipe
from tests.analytics.examples import blobs, cloud, frame


def views(table, k):
    recipe, journal = parse_recipe({"cluster": {"method": "hierarchical", "k": k}}), Journal()
    analysis = run(Inputs([table]), recipe, journal)
    return json.loads(json.dumps(views_of(analysis), allow_nan=False))


def test_profiles_are_cluster_means_and_points_are_named_by_symbol():
    points, groups = blobs()
    found = views(frame(points, symbol=[None, *(f"Sym{row}" for row in range(1, 60))]), 3)
    means = [points[groups == group].mean(axis=0) for group in (1, 2, 3)]
    assert_allclose([profile["mean"] for profile in found["profiles"]["profiles"]], means, atol=0.01)
    assert found["pca"]["names"][:2] == ["g0", "Sym1"]


@pytest.mark.parametrize("points", [cloud(1, 3), cloud(5, 1), np.zeros((3, 3))])
def test_the_smallest_tables_still_give_figures(points):
    assert [row["size"] for row in views(frame(points), 1)["clusters"]["rows"]] == [len(points)]
