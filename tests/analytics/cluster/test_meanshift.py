import numpy as np
import pytest
import sklearn.cluster
from scipy.spatial.distance import cdist

from analytics.cluster import bandwidth
from analytics.cluster.meanshift import cluster
from analytics.journal import Journal
from analytics.recipe.cluster import MeanShift
from tests.analytics.examples import blobs, cloud, partition


def clustered(points, journal=None, **options):
    return cluster(points, MeanShift(method="meanshift", **options), seed=0, journal=journal or Journal())


@pytest.mark.parametrize("cluster_all", [True, False])
@pytest.mark.parametrize("bin_seeding", [True, False])
def test_the_partition_is_scikit_learns(cluster_all, bin_seeding):
    points, options = cloud(60, 2), {"bandwidth": 0.8, "cluster_all": cluster_all, "bin_seeding": bin_seeding}
    found, expected = clustered(points, **options).labels, sklearn.cluster.MeanShift(**options).fit_predict(points)
    assert partition(found) == partition(expected)
    assert (found == 0).tolist() == (expected == -1).tolist()


def test_a_quantile_gives_scikit_learns_bandwidth():
    expected = sklearn.cluster.estimate_bandwidth(cloud(), quantile=0.3)
    assert clustered(cloud(), quantile=0.3).facts["bandwidth"] == pytest.approx(expected)


def test_six_objects_take_the_bandwidth_from_their_third_nearest():
    points = cloud(6)
    expected = np.sort(cdist(points, points))[:, 2].mean()
    assert clustered(points, quantile=0.2).facts["bandwidth"] == pytest.approx(expected)


def test_the_automatic_bandwidth_finds_separate_groups():
    points, groups = blobs()
    assert clustered(points).labels.tolist() == groups.tolist()


def test_binned_seeds_that_reach_no_point_give_way_with_a_note():
    points, journal = np.repeat(cloud(4, 100) * 10, 3, axis=0), Journal()
    assert clustered(points, journal, bandwidth=1, bin_seeding=True).sizes.tolist() == [3] * 4
    assert "seed" in " ".join(journal.notes)


def test_a_bandwidth_that_lumps_all_objects_but_not_the_sample_gives_way_to_a_smaller_one(monkeypatch):
    monkeypatch.setattr(bandwidth, "MOST_SCANNED", 60)
    found = clustered(cloud(1500, 3))
    assert found.facts["bandwidth"] < found.bandwidths.bandwidths[found.bandwidths.best]
    assert found.sizes[0] <= 0.8 * 1500
