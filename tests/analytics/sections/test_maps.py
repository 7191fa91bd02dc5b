import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_score

from analytics.sections.clouds import cloud_of
from tests.analytics.examples import blobs, cloud, counts, frame, run
from tests.support.page import Page

THREE = [{"method": "pca"}, {"method": "mds"}, {"method": "tsne"}]


def test_rounding_error_is_not_drawn_as_a_second_component():
    pairs = np.random.default_rng(0).normal(8, 2, (50, 2))
    (points,) = Page(run(pairs, normalize={"scale_genes": "center"}, reduce=[{"method": "pca"}])).marks("pca")
    assert points.x.any()
    assert not points.y.any()


def test_named_groups_are_offered_before_numbers():
    annotation = pl.DataFrame({"id": list("abcd"), "slope": list("5566"), "drug": list("xyxy")})
    assert [colouring.name for colouring in cloud_of(annotation, None).colourings] == ["drug", "slope"]


def test_any_axes_can_be_picked_and_the_scree_plot_goes_past_them():
    result = run(cloud(40, 9), reduce=[{"method": "pca", "dimensions": 4}])
    page, scores = Page(result), result.tables["pca"]
    (points,) = page.marks("pca", x="PC4", y="PC2", z="PC3")
    assert_allclose(np.column_stack([points.x, points.y, points.z]), scores[["dim4", "dim2", "dim3"]])
    assert_allclose(page.marks("scree")[0].values, 100 * PCA().fit(cloud(40, 9)).explained_variance_ratio_)


def test_the_biplot_points_along_the_loadings():
    result = run(cloud(40, 3), reduce=[{"method": "pca"}])
    tips = Page(result).marks("pca", attributes="Shown")[1].ends[:, 2:]
    loadings = result.tables["pca_loadings"].to_numpy()
    assert_allclose(np.sort(np.arctan2(*tips.T)), np.sort(np.arctan2(*loadings.T)))


@pytest.mark.parametrize("label", ["group", "side"])
def test_maps_are_ranked_again_by_any_label(label):
    points, groups = blobs()
    table = frame(points, group=[f"g{it}" for it in groups], side=np.where(points[:, 1] > 0.3, "up", "down"))
    result = run(table, label="group", reduce=THREE)
    scores = {
        title: silhouette_score(result.tables[method], table[label])
        for method, title in (("pca", "PCA"), ("mds", "Metric MDS"), ("tsne", "t-SNE"))
    }
    ranked, chart = sorted(scores, key=scores.get, reverse=True), Page(result).chart("maps", rank=label)
    assert [panel.title for panel in chart.panels] == [f"{n}. {it}: {scores[it]:.2f}" for n, it in enumerate(ranked, 1)]
    assert chart.caption.startswith(f"Suggested: {ranked[0]},")


def test_correspondence_analysis_has_both_sides_on_one_map():
    page = Page(run(counts(), reduce=[{"method": "ca"}]))
    genes, samples, _ = page.marks("ca")
    assert (len(genes.x), sorted(samples.hover)) == (60, [f"s{number}" for number in range(6)])
    assert "direction from the origin" in page.text


def test_a_choice_that_is_not_on_offer_gives_the_default():
    page = Page(run(cloud(), reduce=[{"method": "pca", "dimensions": 4}]))
    assert page.chart("pca", x="PC9", colour="../x").panels[0].x == page.chart("pca").panels[0].x
