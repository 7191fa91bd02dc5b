from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata
from sklearn.cluster import KMeans, MeanShift
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.cluster import contingency_matrix

from analytics import InputError, analyse, pipeline
from analytics.cluster.tree import cut_tree
from analytics.explain.influence import Influences, Round, compared
from analytics.journal import Journal
from analytics.read.inputs import Inputs
from analytics.recipe import parse_recipe
from tests.analytics.examples import cloud, distance_frame, frame, notes, partition, run, run_with_sheet
from tests.support.page import Page

LOGGED = {"kind": "logged"}
KMEANS, WARD = {"method": "kmeans", "k": 2}, {"method": "hierarchical", "k": 2}
METHODS = [KMEANS | {"k": 4}, WARD | {"k": 4}, {"method": "meanshift", "bandwidth": 1.5}]


def influence(table, cluster, **recipe):
    return run(table, **{"read": LOGGED, "cluster": cluster, "influence": True} | recipe)


def rounds_of(result, points):
    """The points that each round clustered, and its labels."""
    labels = result.tables["influence_labels"].to_numpy().T
    return [(np.delete(points, column, axis=1), labels[column]) for column in range(points.shape[1])]


def split_by(*columns):
    points = cloud(60, 4)
    points[40:, columns] += 30
    return points


def means(points, labels):
    return np.array([points[labels == number].mean(axis=0) for number in np.unique(labels)])


@pytest.mark.parametrize(
    ("k", "scales", "offset"),
    [(7, 1, 0), (7, 1e-30, 0), (7, 1e60, 0), (7, 1, 1e7), (4, [1, 1, 1, 1, 3], 0), (120, 1, 0)],
)
def test_kmeans_goes_on_from_the_full_result_as_scikit_learn_does(k, scales, offset):
    points = cloud(1100, 5) * scales + offset
    result = influence(points, KMEANS | {"k": k, "restarts": 1})
    full = result.tables["clusters"]["cluster"].to_numpy()
    for rest, labels in rounds_of(result, points - offset):
        assert partition(labels) == partition(KMeans(k, init=means(rest, full), tol=0).fit_predict(rest))


def test_kmeans_stays_exact_when_the_column_left_out_dwarfs_the_others():
    points = cloud(500, 3) * [1e9, 1, 1]
    result = influence(points, KMEANS | {"k": 3})
    rest, labels = rounds_of(result, points)[0]
    start = means(rest, result.tables["clusters"]["cluster"].to_numpy())
    assert partition(labels) == partition(KMeans(3, init=start, tol=0).fit_predict(rest))


@pytest.mark.parametrize(
    ("ours", "theirs", "distance", "metric"),
    [
        ("ward.d2", "ward", "euclidean", "euclidean"),
        ("centroid", "centroid", "euclidean", "euclidean"),
        ("median", "median", "euclidean", "euclidean"),
        ("single", "single", "manhattan", "cityblock"),
        ("complete", "complete", "cosine", "cosine"),
        ("average", "average", "pearson", "correlation"),
        ("mcquitty", "weighted", "pearson", "correlation"),
    ],
)
def test_each_tree_is_that_of_the_table_without_the_column(ours, theirs, distance, metric):
    points = cloud(70, 5)
    result = influence(points, WARD | {"k": 4, "linkage": ours, "distance": distance})
    full = result.tables["clusters"]["cluster"]
    for (rest, labels), row in zip(rounds_of(result, points), result.tables["influence"].itertuples(), strict=True):
        expected = cut_tree(linkage(pdist(rest, metric), theirs), 4)
        shared = contingency_matrix(full, expected)
        assert partition(labels) == partition(expected)
        assert_allclose(row.ari, adjusted_rand_score(full, expected))
        assert row.moved == (labels != full).sum() == 70 - shared[linear_sum_assignment(shared, maximize=True)].sum()


def test_ranks_are_taken_again_and_noise_does_not_break_their_ties():
    points = np.maximum(cloud(40, 30) + np.repeat(3 * cloud(2, 30, seed=1), 20, axis=0), 0)
    result = influence(points, WARD | {"linkage": "average", "distance": "spearman"})
    for rest, labels in rounds_of(result, points):
        tree = linkage(pdist(rankdata(rest, axis=1), "correlation"), "average")
        assert partition(labels) == partition(cut_tree(tree, 2))
    assert result.summary["influence"]["noise_floor"] == 1


@pytest.mark.parametrize("cluster_all", [True, False])
def test_mean_shift_keeps_the_full_bandwidth(cluster_all):
    points = cloud(60, 3)
    result = influence(points, {"method": "meanshift", "quantile": 0.08, "cluster_all": cluster_all})
    peer = MeanShift(bandwidth=result.summary["cluster"]["bandwidth"], cluster_all=cluster_all)
    for rest, labels in rounds_of(result, points):
        assert partition(labels) == partition(peer.fit_predict(rest))
        assert_array_equal(labels == 0, peer.labels_ < 0)
    assert "moves" in Page(result).as_sent()


def test_components_are_found_again_without_each_attribute():
    points = cloud(50, 5)
    for rest, labels in rounds_of(influence(points, WARD | {"k": 3, "components": 2}), points):
        assert partition(labels) == partition(cut_tree(linkage(PCA(2).fit_transform(rest), "ward"), 3))


def test_new_clusters_get_new_numbers_and_the_unassigned_match_no_cluster():
    found = compared(np.array([1, 1, 1, 1, 1, 2, 2, 0, 0]), np.array([2, 2, 2, 3, 3, 0, 0, 1, 0]))
    assert (found.labels.tolist(), found.moved, found.clusters) == ([1, 1, 1, 3, 3, 0, 0, 4, 0], 5, 3)


@pytest.mark.parametrize("cluster", [KMEANS, WARD, {"method": "meanshift", "bandwidth": 6}])
def test_the_one_attribute_that_makes_the_clusters_is_named(cluster):
    result = influence(split_by(1), cluster)
    page, moved = Page(result), result.tables["influence"]["moved"]
    assert result.summary["influence"]["beyond_noise"] == moved.index[moved > 0].tolist() == ["s1"]
    assert 'Only "s1" matters' in page.text
    [(name, _, _, route, count, examples)] = page.rows("Largest moves")
    start, end = (int(word) for word in route.split() if word.isdigit())
    movers = (result.tables["clusters"]["cluster"] == start) & (result.tables["influence_labels"][name] == end)
    assert movers.sum() == int(count)
    assert movers[examples.split(", ")].all()
    assert page.marks("moves", variant="s1")[0].texts[start - 1][end - 1] == count
    assert page.chart("moves", variant="s0").caption == "Nothing moved."


def test_replicates_matter_only_together():
    sheet = {"tissue": ["liver", "liver", "lung", "lung"]}
    text = Page(run_with_sheet(split_by(2, 3), sheet, cluster=KMEANS, influence=True)).text
    assert "No single sample matters" in text
    assert '"tissue" (influence.by)' in text
    for recipe in ({"influence": {"by": "tissue"}}, {"influence": True, "normalize": {"average_by": "tissue"}}):
        result = run_with_sheet(split_by(2, 3), sheet, cluster=KMEANS, **recipe)
        assert result.tables["influence_labels"].columns.tolist() == ["liver", "lung"]
        assert result.summary["influence"]["beyond_noise"] == ["lung"]


def test_genes_are_left_out_by_their_annotation_and_those_without_one_stay():
    table = frame(split_by(0).T, pathway=["a", "b", "b", None])
    result = influence(table, WARD, objects="samples", influence={"by": "pathway"})
    assert (result.tables["influence"]["moved"] > 0).to_dict() == {"a": True, "b": False}
    assert 'never leaves out "g3"' in notes(result)


def test_a_tree_on_noise_moves_for_noise_too():
    result = influence(cloud(600, 8), WARD | {"k": 6})
    assert result.summary["influence"]["noise_floor"] < 0.6
    assert "shift with very little cause" in Page(result).text


def test_passing_a_scattered_noise_floor_narrowly_does_not_count():
    def rounds(*indices):
        return [Round(None, ari, 0, 2) for ari in indices]

    assert Influences(None, None, rounds(0.49, 0.1, 0.7), rounds(0.5, 0.6, 0.7)).beyond_noise == [1]
    assert Influences(None, None, rounds(0.99, 1, 0.7), rounds(1, 1, 1)).beyond_noise == [2, 0]


def test_an_object_that_stops_varying_is_unassigned_in_that_round():
    points = cloud(30, 4)
    points[7] = [0, 0, 5, 0]
    result = influence(points, WARD | {"distance": "pearson"})
    assert np.argwhere(result.tables["influence_labels"] == 0).tolist() == [[7, 2]]
    assert 'without "s2", some genes no longer vary' in notes(result)


@pytest.mark.parametrize("cluster", [KMEANS, WARD])
def test_objects_that_become_identical_share_a_cluster(cluster):
    result = influence(np.repeat([[0, 0], [0, 5], [9, 5]], [4, 3, 2], axis=0), cluster | {"k": 3})
    assert result.tables["influence_labels"]["s0"].tolist() == [1] * 4 + [2] * 5
    assert result.tables["influence"][["moved", "clusters"]].to_numpy().tolist() == [[2, 2], [3, 2]]
    assert "too few genes differ" in notes(result)


def test_one_cluster_has_nothing_to_lose():
    result = influence(cloud(), KMEANS | {"k": 1})
    assert "influence" not in result.tables
    assert "only one cluster" in notes(result)


@pytest.mark.parametrize(
    ("table", "recipe", "message"),
    [
        (cloud(), {"cluster": None}, r"Choose a method \(cluster\)"),
        (cloud(20, 1), {}, "nothing to cluster"),
        (cloud(20, 2), {"cluster": WARD | {"distance": "pearson"}}, "too little for a correlation"),
        (cloud(501, 6), {"objects": "samples"}, r"at most 500 .* 501 genes.*select\.top_variable"),
        (cloud(), {"influence": {"by": "tissue"}}, r'no annotation "tissue" \(influence\.by\)'),
        (distance_frame(squareform(pdist(cloud()))), {"read": {"kind": "distances"}}, "no attributes"),
    ],
)
def test_what_cannot_be_measured_is_refused(table, recipe, message):
    with pytest.raises(InputError, match=message):
        run(table, **{"read": LOGGED, "cluster": WARD, "influence": True} | recipe)


def test_groups_that_cannot_be_left_out_are_refused():
    sheet = {"tissue": list("aabb"), "batch": list("xyxy"), "species": ["mouse"] * 4}
    with pytest.raises(InputError, match='Without "mouse" there is nothing'):
        run_with_sheet(cloud(9, 4), sheet, cluster=WARD, influence={"by": "species"})
    with pytest.raises(InputError, match='averaged by "tissue" differ in "batch"'):
        run_with_sheet(cloud(9, 4), sheet, cluster=WARD, influence={"by": "batch"}, normalize={"average_by": "tissue"})


def within(seconds, points, **recipe):
    recipe = parse_recipe({"read": LOGGED, "cluster": WARD} | recipe)
    return pipeline.run(Inputs([frame(points)]), recipe, Journal(), seconds=seconds)


def test_hopeless_work_is_refused_with_what_would_fit(monkeypatch):
    monkeypatch.setenv("CORAZON_THREADS", "1")
    with pytest.raises(InputError, match=r"each of 200 samples .* The [\d,]+ most variable genes would fit"):
        within(2, cloud(2000, 200), influence=True)
    with pytest.raises(InputError, match=r"About \d+ rounds would fit.*stability\.rounds"):
        within(2, cloud(2000, 200), stability={"rounds": 1000})


def test_a_study_that_runs_out_of_time_leaves_the_clustering():
    analysis = within(1e-4, cloud(), influence=True)
    assert analysis.clustering
    assert not analysis.findings
    assert "Influence was not measured: it would take" in " ".join(analysis.journal.notes)


def test_a_long_study_tells_the_time_left_once_it_has_seen_two_rounds(monkeypatch):
    monkeypatch.setenv("CORAZON_THREADS", "1")
    monkeypatch.setattr("analytics.explain.rounds.time", SimpleNamespace(perf_counter=count(step=60).__next__))
    recipe, labels = {"read": LOGGED, "cluster": WARD, "stability": {"rounds": 6}}, []
    analyse(frame(cloud()), recipe, on_progress=lambda label, _: labels.append(label))
    told = [label.partition(", about ")[2] for label in labels if ", about " in label]
    assert told == ["4 minutes left", "3 minutes left", "2 minutes left", "1 minute left"]


@pytest.mark.parametrize("cluster", METHODS)
def test_both_studies_report_each_round_and_ignore_the_number_of_threads(cluster, monkeypatch):
    recipe, results, steps = {"read": LOGGED, "cluster": cluster, "influence": True, "stability": {"rounds": 6}}, [], []
    for threads in ("1", "3"):
        monkeypatch.setenv("CORAZON_THREADS", threads)
        results.append(analyse(frame(cloud(900, 5)), recipe, on_progress=lambda *step: steps.append(step)))
    for name in ("influence", "influence_labels", "stability"):
        assert results[0].tables[name].equals(results[1].tables[name])
    assert results[0].summary["influence"] == results[1].summary["influence"]
    assert len({done for label, done in steps if "without each" in label}) > 15
    assert len({done for label, done in steps if "Resampling" in label}) > 6
