import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import dendrogram, leaves_list, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore

from analytics import InputError
from analytics.figures import heatmap
from analytics.figures.genes import gene_facts
from analytics.figures.stored import for_the_page
from analytics.sections.explore import dendrogram_of
from tests.analytics.examples import cloud, frame, run
from tests.support.page import Page

LOGGED = {"read": {"kind": "logged"}}


def clustered(points, k=3, method="hierarchical", **recipe):
    return run(points, **LOGGED, cluster={"method": method, "k": k}, **recipe)


def test_the_dendrogram_is_scipys():
    tree = linkage(cloud(), "average")
    order, drawn = dendrogram_of(tree)
    assert order.tolist() == leaves_list(tree).tolist()
    theirs = dendrogram(tree, no_plot=True)
    joints = [[x[0] / 10, y[0], x[3] / 10, y[3], y[1]] for x, y in zip(theirs["icoord"], theirs["dcoord"], strict=True)]
    assert_allclose(drawn.joints, sorted(joints, key=lambda joint: joint[4]))


@pytest.mark.parametrize("method", ["hierarchical", "kmeans"])
def test_a_window_of_named_genes_holds_their_values_and_clusters(method):
    result = clustered(cloud(900, 5) + 7, method=method)
    window = Page(result).chart("heatmap", rows="100-130", values="Values as analysed")
    table = result.tables["normalized"]
    assert_allclose(window.values, table.loc[window.rows.ids, window.columns.ids], atol=0.006)
    assert (window.rows.tracks[0].values + 1).tolist() == result.tables["clusters"]["cluster"][window.rows.ids].tolist()


def test_the_whole_table_is_sent_as_means_of_neighbouring_rows():
    points = cloud(1800, 4)
    result = clustered(points)
    window = Page(result).chart("heatmap", order="As in the file")
    order = leaves_list(result.tables["tree"].to_numpy().astype(float))
    assert_allclose(window.values, zscore(points, axis=1, ddof=1)[order].reshape(600, 3, 4).mean(axis=1), atol=0.006)
    assert window.rows.ids is None
    assert sorted(np.diff(window.rows.bands[:, 1:]).ravel(), reverse=True) == result.summary["cluster"]["sizes"]


def test_a_window_that_averages_only_some_of_its_rows_says_so(monkeypatch):
    monkeypatch.setattr(heatmap, "MOST_CELLS_READ", 600 * 4 * 2)
    assert "the mean of 2, evenly spaced among up to 3." in Page(clustered(cloud(1800, 4))).chart("heatmap").caption


@pytest.mark.parametrize("linkage_name", ["ward.d2", "centroid"])
@pytest.mark.parametrize("k", [1, 2, 7, 40])
def test_a_previewed_cut_is_the_cut_that_a_job_would_make(linkage_name, k):
    def job(k):
        return run(cloud(), cluster={"method": "hierarchical", "k": k, "linkage": linkage_name})

    rows = Page(job(3)).chart("heatmap", k=str(k)).rows
    assert (rows.tracks[0].values + 1).tolist() == job(k).tables["clusters"]["cluster"][rows.ids].tolist()


@pytest.mark.parametrize("places", ["9999-99999", "30-2", "-5", "x", "9" * 5000, "²-³"])
def test_any_window_gives_rows_of_the_table(places):
    rows = Page(clustered(cloud())).chart("heatmap", rows=places, k=places).rows
    assert 0 <= rows.start < rows.stop <= 40


def test_a_tree_of_1500_equal_rows_draws():
    window = Page(clustered(np.vstack([np.ones((1500, 4)), cloud(20, 4)]))).chart("heatmap", rows="700-800")
    assert len(window.rows.links) >= 99
    assert "null" not in for_the_page(window.rows.links)


def test_a_gene_has_its_profile_its_cluster_and_its_closest_genes():
    points = cloud(200, 8) + 5
    result = clustered(points)
    page = Page(result)
    facts = gene_facts(page.views, page.views.load("grid"), "g7")
    correlations = np.corrcoef(points)[7]
    closest = np.argsort(-correlations)[1:13]
    assert [(it["id"], it["r"]) for it in facts["correlated"]] == [
        (f"g{it}", round(correlations[it], 3)) for it in closest
    ]
    assert facts["cluster"] == result.tables["clusters"]["cluster"]["g7"]
    assert_allclose(page.marks("gene", gene="g7")[-1].y, points[7], rtol=1e-6)


def test_samples_can_be_coloured_by_a_gene():
    points = cloud(30, 12)
    (dots, _) = Page(clustered(points, objects="samples")).marks("pca", gene="g4")
    assert dots.name == "Expression of g4"
    assert_allclose(dots.values, points[4], atol=1e-6)


def test_a_distance_matrix_is_drawn_as_it_is_in_the_trees_order():
    names = list("abcdefg")
    distances = pd.DataFrame(squareform(pdist(cloud(7, 3))), names, names)
    window = Page(run(distances, preset="recommended", read={"kind": "distances"})).chart("heatmap")
    assert window.rows.ids == window.columns.ids
    assert_allclose(window.values, distances.loc[window.rows.ids, window.columns.ids], atol=0.006)


def test_listed_samples_are_clustered_alone_on_their_own_most_variable_genes():
    points, chosen = cloud(50, 9), ["s1", "s2", "s5", "s6", "s8"]
    result = clustered(points, 2, objects="samples", select={"samples": chosen, "top_variable": 10})
    alone = clustered(frame(points)[chosen], 2, objects="samples", select={"top_variable": 10})
    pd.testing.assert_frame_equal(result.tables["clusters"], alone.tables["clusters"])
    assert (result.tables["normalized"].shape, result.summary["analysed"]) == ((50, 9), {"genes": 10, "samples": 5})
    with pytest.raises(InputError, match=r'no sample "s99" \(select.samples\)'):
        clustered(points, select={"samples": ["s99"]})
