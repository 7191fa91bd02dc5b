import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ttest_ind
from sklearn.metrics import roc_auc_score

from analytics.figures.grid import GRID
from analytics.figures.peaks import peak_facts
from tests.analytics.examples import cloud, run_with_sheet
from tests.support.page import Page

SHEET = {"tissue": ["liver"] * 4 + ["heart"] * 4, "diet": ["fed", "fed", "fasted", "fasted"] * 2}


def page_of(values, sheet, k, method="hierarchical", **recipe):
    return Page(run_with_sheet(values, sheet, cluster={"method": method, "k": k}, **recipe))


def tissues():
    """30 genes of the heart, 20 of the liver, and 10 of the fasted liver."""
    patterns = np.repeat([[0, 0, 1, 1], [1, 1, 0, 0], [0.3, 1, 0, 0]], [30, 20, 10], axis=0)
    return 10 * patterns.repeat(2, axis=1) + cloud(60, 8) / 10


def test_clusters_are_described_and_drawn_by_crossed_groups():
    page = page_of(values := tissues(), SHEET, 3)
    assert page.rows("Cluster sizes")[2][4] == "liver/fasted"
    assert page.chart("profiles").panels[0].x.names == ["liver/fed", "liver/fasted", "heart/fed", "heart/fasted"]
    assert_allclose(page.marks("profiles")[2].y, values[50:].mean(axis=0).reshape(4, 2).mean(axis=1))
    assert_allclose(page.marks("profiles", across="Samples")[2].y, values[50:].mean(axis=0))


def test_a_shuffled_time_course_is_put_in_order_and_its_cycles_lead_by_their_peaks():
    hours = np.random.default_rng(0).permutation(np.arange(0, 48, 4))
    shapes = [hours / 20, *(np.cos(2 * np.pi * (hours - peak) / 24) for peak in (16, 4))]
    values = np.repeat(shapes, [30, 20, 10], axis=0) + cloud(60, 12) / 10
    page = page_of(values, {"hour": hours}, 3)
    assert "Clusters 3 and 2 cycle, with a period of about 24." in page.text
    assert [row[4].partition(",")[0] for row in page.rows("Cluster sizes")][:2] == ["Rises", "Cycles about every 24"]
    assert [line.colour for line in page.marks("profiles")] == [3, 2, 1]
    assert page.marks("profiles")[0].x.tolist() == sorted(hours)
    assert hours[page.chart("heatmap").columns.members].tolist() == sorted(hours)
    assert page.chart("heatmap", order="As in the file").columns.members.tolist() == list(range(12))


@pytest.mark.parametrize(
    ("method", "k", "name", "genes", "cut"),
    [("hierarchical", 1, "HEART", range(30), 2), ("kmeans", 3, "s0", range(30, 50), 3)],
)
def test_a_sample_or_group_leads_to_its_genes_even_within_a_cluster(method, k, name, genes, cut):
    page = page_of(tissues(), SHEET, k, method)
    views = page.views
    found = peak_facts(views, grid := views.load(GRID), name)
    assert (sorted(grid.genes.order[found["start"] : found["stop"]]), found["k"]) == (list(genes), cut)
    assert peak_facts(views, grid, "kidney") is None


def test_swapped_labels_are_pointed_out():
    values = cloud(200, 2).repeat(4, axis=1) + cloud(200, 8, seed=1) / 5
    assert "Every sample is most like another of its own" in page_of(values, {"tissue": SHEET["tissue"]}, 2).text
    assert '"s0" (b) is nearest to "a"' in page_of(values, {"tissue": list("baaaabbb")}, 2).text


def test_the_genes_raised_in_a_class_are_in_the_order_of_students_t():
    values, sick = cloud(30, 12), np.arange(12) < 5
    sheet = {"state": np.where(sick, "sick", "well")}
    page = Page(run_with_sheet(values, sheet, objects="samples", label="state", markers=True))
    best = np.argsort(-ttest_ind(values[:, sick], values[:, ~sick], axis=1).statistic)[:10]
    expected = [(f"g{gene}", f"{roc_auc_score(sick, values[gene]):.2f}") for gene in best]
    assert [(row[0], row[2]) for row in page.rows('Raised in class "sick"')] == expected
