import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

from analytics.figures.blocks import figures_in
from analytics.figures.grid import GRID
from analytics.figures.peaks import peak_facts
from tests.analytics.examples import cloud, frame, run, run_with_sheet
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
    assert found["text"].endswith(f"Of them, {5 if name == 's0' else len(genes)} are highest there.")
    assert peak_facts(views, grid, "kidney") is None


def test_a_search_takes_whole_words_of_names_and_may_find_nothing_high():
    names = ["treated1", "treated2", "day1_a", "day14_a", "untreated1", "untreated2", "untreated3", "untreated4"]
    table = frame(tissues()).set_axis(names, axis=1)
    page = Page(run(table, read={"kind": "logged"}, cluster={"method": "kmeans", "k": 1}))
    found = {name: peak_facts(page.views, page.views.load(GRID), name) for name in ("treated", "day1", "rea")}
    assert '"treated1" and "treated2"' in found["treated"]["text"]
    assert (found["day1"], found["rea"]) == ({"text": 'No cluster stands out in "day1_a".'}, None)


def test_only_the_swapped_sample_is_pointed_out():
    values = cloud(200, 2).repeat(4, axis=1) + cloud(200, 8, seed=1) / 5
    assert "Every sample is most like another of its own" in page_of(values, {"tissue": SHEET["tissue"]}, 2).text
    text = page_of(values, {"tissue": list("baaaabbb")}, 2).text
    assert (re.findall(r'"(s\d)", of ".", is nearest', text), "for a swap" in text) == (["s0", "s4"], True)


def test_two_very_different_donors_suggest_no_swap_once_the_sheet_names_them():
    values = cloud(200, 2).repeat(2, axis=1) + np.tile(cloud(200, 2, seed=1), 2) / 3 + cloud(200, 4, seed=2) / 9
    assert "for a swap" in page_of(values, {"drug": list("abab")}, 2).text
    text = page_of(values, {"drug": list("abab"), "donor": list("ppqq")}, 2).text
    assert ("swap" in text, 'a shared "donor" explains' in text) == (False, True)


@pytest.mark.parametrize("pairing", [{"donor": list("pqrspqrs")}, {"batch": list("xyxyxyxy")}])
def test_a_swap_is_found_within_a_donor_or_a_batch_too(pairing):
    values = cloud(200, 2).repeat(4, axis=1) + cloud(200, 8, seed=1) / 5
    assert "for a swap" in page_of(values, {"tissue": list("baaaabbb")} | pairing, 2).text


def test_groups_that_do_not_differ_suggest_no_swap():
    text = page_of(cloud(200, 1) + cloud(200, 8, seed=1) / 5, {"tissue": SHEET["tissue"]}, 2).text
    assert ("most like one of another group" in text, "swap" in text) == (True, False)


def test_batches_and_donors_are_not_the_groups():
    sheet = {"batch": list("xyxyxyxy"), "patient": list("pqrspqrs"), "tissue": SHEET["tissue"]}
    assert page_of(tissues(), sheet, 3).chart("profiles").panels[0].x.names == ["liver", "heart"]


def test_a_cluster_is_told_by_its_odd_sample_or_not_at_all():
    values = np.repeat([np.full(8, 20), 9 * np.eye(8)[2]], [200, 20], axis=0) + cloud(220, 8) / 10
    level, odd = (row[4:6] for row in page_of(values, {"tissue": SHEET["tissue"]}, 2).rows("Cluster sizes"))
    assert (level, odd[0], odd[1].endswith("and 4 more")) == (["–", "–"], "s2", True)


def test_a_genotype_in_a_time_course_is_not_told_as_a_trend_and_two_periods_are_not_averaged():
    hours, mutant = np.tile(np.arange(0, 48, 2), 2), np.repeat([0, 1], 24)
    waves = [np.cos(2 * np.pi * (hours - 3) / period) for period in (12, 24)]
    values = np.repeat([2 * mutant, *waves, 3 * (hours == 8)], [40, 30, 20, 10], axis=0) + cloud(100, 48) / 10
    page = page_of(values, {"genotype": np.where(mutant, "KO", "WT"), "time": [f"{it}h" for it in hours]}, 4)
    rows = page.rows("Cluster sizes")
    assert (rows[0][4:6], rows[3][4]) == (["Depends little on time", "KO"], "Highest at 8 hours")
    assert "with periods from about 12 to 24 hours." in page.text


def test_clusters_of_noise_do_not_cycle():
    assert "cycle" not in page_of(cloud(300, 12), {"hour": np.arange(12)}, 100).text


def test_each_figure_has_the_room_of_its_first_chart():
    page = page_of(tissues(), SHEET, 3, reduce=[{"method": "pca"}, {"method": "pcoa"}])
    rooms = {it.name: it.room for it in figures_in(page.sections) if it.name != "heatmap"}
    assert rooms == {name: page.chart(name).room for name in rooms}


def test_the_genes_raised_in_a_class_are_in_the_order_of_their_auc():
    values, sick = cloud(30, 12), np.arange(12) < 5
    sheet = {"state": np.where(sick, "sick", "well")}
    values[7] = np.where(sick, 5, 0) + np.arange(12) % 2
    values[8] = (np.arange(12) < 7) * 1.0
    page = Page(result := run_with_sheet(values, sheet, objects="samples", label="state", markers=True))
    scores = [(round(roc_auc_score(sick, it), 9), it[sick].mean() - it[~sick].mean()) for it in values]
    best = sorted((gene for gene in range(30) if scores[gene][0] > 0.5 and scores[gene][1] > 0), key=scores.__getitem__)
    listed = result.tables["marker_genes"].loc["sick"]
    assert listed["feature"].tolist() == [f"g{gene}" for gene in reversed(best)]
    assert np.allclose(listed[["auc", "higher_by"]], [scores[gene] for gene in reversed(best)])
    assert [row[0] for row in page.rows('Raised in class "sick"')] == listed["feature"].tolist()[:10]
    assert [row[2] for row in page.rows("Markers")] == ["high g7 (100%)", "low g7 (100%)"]


def test_each_annotation_has_colours_of_its_own_which_the_volcano_keeps():
    compare = {"by": "diet", "groups": ["fasted", "fed"], "alpha": 1}
    page = page_of(tissues(), SHEET, 3, compare=compare)
    assert [(it.name, it.first_colour) for it in page.chart("heatmap").columns.tracks] == [("tissue", 1), ("diet", 3)]
    marks = page.chart("volcano").panels[0].marks
    colours = {it.name: it.colour for it in marks if getattr(it, "name", "").startswith("Higher")}
    assert colours == {"Higher in fasted": 4, "Higher in fed": 3}
