import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

from analytics import InputError
from analytics.explain.stability import best_jaccard, resample
from tests.analytics.examples import blobs, cloud, distance_frame, notes, run
from tests.support.page import Page

LOGGED = {"kind": "logged"}


def by_our_numbers(values, theirs, ours):
    """fpc's values for each of our clusters, found through its first member."""
    return values[theirs.ravel().astype(int)[np.unique(ours, return_index=True)[1]] - 1]


def test_on_the_same_resamples_the_indices_are_those_of_fpc(run_r):
    points = np.vstack([cloud(50, 3), [[20, 0, 0]]])
    cluster = {"method": "hierarchical", "k": 4, "linkage": "complete"}
    draws = np.array([np.resize(resample(51, 3, number)[0], 51) for number in range(20)]) + 1
    code = """
        boot <- fpc::clusterboot; round <- 0
        sample <- function(...) tables$draws[round <<- round + 1, ]
        environment(boot) <- list2env(list(sample = sample), parent = asNamespace("fpc"))
        found <- boot(dist(tables$points), B = 20, clustermethod = fpc::disthclustCBI, k = 4, method = "complete",
                      count = FALSE)
        give(cbind(found$bootmean, found$bootbrd, found$bootrecover), "scores"); give(found$partition, "labels")
    """
    theirs = run_r(code, {"points": points, "draws": draws}, ["fpc"])
    for table, kind in [(points, "logged"), (distance_frame(squareform(pdist(points))), "distances")]:
        result = run(table, read={"kind": kind}, cluster=cluster, stability={"rounds": 20}, seed=3)
        expected = by_our_numbers(theirs["scores"], theirs["labels"], result.tables["clusters"]["cluster"])
        assert_allclose(result.tables["stability"][["jaccard", "dissolved", "recovered"]], expected, err_msg=kind)


def test_kmeans_on_its_own_resamples_comes_close_to_fpc(run_r):
    points = cloud(120, 2) + np.repeat([[0, 0], [2, 0], [12, 0]], 40, axis=0)
    result = run(points, read=LOGGED, cluster={"method": "kmeans", "k": 3, "restarts": 3}, stability={"rounds": 200})
    code = """
        found <- fpc::clusterboot(tables$points, B = 200, clustermethod = fpc::kmeansCBI, krange = 3, runs = 3,
                                  seed = 1, count = FALSE)
        give(found$bootmean, "jaccard"); give(found$partition, "labels")
    """
    theirs = run_r(code, {"points": points}, ["fpc"])
    expected = by_our_numbers(theirs["jaccard"].ravel(), theirs["labels"], result.tables["clusters"]["cluster"])
    assert expected.min() < 0.95
    assert_allclose(result.tables["stability"]["jaccard"], expected, atol=0.04)


@pytest.mark.parametrize(
    "cluster",
    [{"method": "kmeans", "k": 3}, {"method": "hierarchical", "k": 3}, {"method": "meanshift", "bandwidth": 6}],
)
def test_clusters_far_apart_always_come_back(cluster):
    result = run(blobs()[0], read=LOGGED, cluster=cluster, stability={"rounds": 10})
    assert result.summary["stability"] == {"rounds": 10, "jaccard": [1, 1, 1], "stable": [1, 2, 3]}
    assert "Every cluster is stable" in Page(result).text


def test_an_automatic_k_is_kept_in_every_round():
    result = run(
        blobs()[0],
        read=LOGGED,
        cluster={"method": "kmeans", "k": "auto", "restarts": 2},
        stability={"rounds": 5},
        influence=True,
    )
    assert result.summary["stability"]["stable"] == [1, 2, 3]
    assert (result.tables["influence"]["clusters"] == 3).all()


def test_the_page_tells_a_real_cluster_from_pieces_of_noise():
    points, cluster = cloud(200, 12), {"method": "hierarchical", "k": 4}
    assert "No cluster is stable: do not" in Page(run(points, read=LOGGED, cluster=cluster, stability=True)).text
    points[:110] = points[:110] / 10 + 20
    result = run(points, read=LOGGED, cluster=cluster, stability=True)
    page = Page(result)
    assert "You can trust cluster 1 to come back. Do not trust clusters 2, 3 and 4." in page.text
    assert_allclose(page.marks("stability")[0].values, result.tables["stability"]["jaccard"])


def test_the_unassigned_are_no_cluster_and_one_not_drawn_scores_nothing():
    assert_allclose(best_jaccard(np.array([1, 1, 2, 2, 0]), np.array([0, 0, 1, 1, 1]), 3), [0, 2 / 3, 0])


@pytest.mark.parametrize("method", ["kmeans", "hierarchical"])
def test_a_resample_may_hold_fewer_objects_than_k(method):
    result = run(cloud(5, 3), read=LOGGED, cluster={"method": method, "k": 5}, stability={"rounds": 30})
    drawn = np.bincount(np.concatenate([resample(5, 0, number)[0] for number in range(30)]))
    assert_allclose(result.tables["stability"]["jaccard"], drawn / 30)
    assert "scores low by chance" in Page(result).text


def test_stability_needs_several_clusters():
    with pytest.raises(InputError, match=r"Choose a method \(cluster\)"):
        run(cloud(), stability=True)
    assert "only one cluster" in notes(run(cloud(), cluster={"method": "kmeans", "k": 1}, stability=True))
