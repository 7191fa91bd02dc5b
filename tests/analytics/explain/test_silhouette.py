import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import pairwise_distances, silhouette_samples

from analytics.explain.silhouette import silhouettes
from analytics.recipe.cluster import DISTANCES
from tests.analytics.examples import cloud, run

POINTS = cloud().round(1)  # rounded, so that some ranks tie


def distances(metric):
    if metric in ("pearson", "spearman"):
        return 1 - pd.DataFrame(POINTS.T).corr(metric).to_numpy().clip(max=1)
    return pairwise_distances(POINTS, metric=metric)


@pytest.mark.parametrize("metric", [metric for metric in DISTANCES if metric != "given"])
def test_silhouettes_are_measured_in_the_clusterings_own_distance(metric):
    result = run(POINTS, cluster={"method": "hierarchical", "k": 4, "distance": metric})
    table = result.tables["clusters"]
    expected = silhouette_samples(distances(metric), table["cluster"], metric="precomputed")
    assert_allclose(table["silhouette"], expected, atol=1e-7)
    assert result.summary["cluster"]["silhouette"] == pytest.approx(expected.mean(), abs=1e-7)


def test_unassigned_objects_have_none_and_affect_no_other():
    labels = np.arange(len(POINTS)) % 3
    found = silhouettes(POINTS, labels, "euclidean")
    assert np.isnan(found[labels == 0]).all()
    assert_allclose(found[labels > 0], silhouette_samples(POINTS[labels > 0], labels[labels > 0]), atol=1e-7)


@pytest.mark.parametrize(("labels", "expected"), [([1, 1, 1], np.nan), ([1, 2, 3], 0)])
def test_one_cluster_has_none_and_an_object_alone_has_zero(labels, expected):
    assert_array_equal(silhouettes(POINTS[:3], np.array(labels), "euclidean"), [expected] * 3)
