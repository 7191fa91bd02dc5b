import pytest
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

from tests.analytics.examples import cloud, run


@pytest.mark.parametrize(
    "options", [{"method": "hierarchical", "k": 70}, {"method": "meanshift", "bandwidth": 0.9, "cluster_all": False}]
)
def test_the_indices_are_scikit_learns_over_the_assigned_objects(options):
    points = cloud(150, 3)
    result = run(points, cluster=options)
    labels, found = result.tables["clusters"]["cluster"].to_numpy(), result.summary["cluster"]
    assigned = points[labels > 0], labels[labels > 0]
    assert (found["unassigned"] > 0) == ("bandwidth" in options)
    assert found["calinski_harabasz"] == pytest.approx(calinski_harabasz_score(*assigned))
    assert found["davies_bouldin"] == pytest.approx(davies_bouldin_score(*assigned))


@pytest.mark.parametrize("k", [1, 5])
def test_one_cluster_or_one_per_object_has_no_indices(k):
    found = run(cloud(5), cluster={"method": "kmeans", "k": k}).summary["cluster"]
    assert (found["calinski_harabasz"], found["davies_bouldin"]) == (None, None)
