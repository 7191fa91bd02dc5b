import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support.steps import choose_file, drawn, expect_status, press_submit

LONG_NAME = "the_same_long_start_of_every_name"


def open_result(page, path, table):
    table.to_csv(path, index_label="gene")
    choose_file(page, path)
    press_submit(page)
    expect_status(page, "Download")


def counts(genes, samples):
    return pd.DataFrame(np.random.default_rng(0).poisson(200, (len(genes), len(samples))), genes, samples)


def test_many_long_names_leave_the_quality_plots_readable_on_a_phone(new_page, tmp_path):
    page = new_page(viewport={"width": 360, "height": 740})
    table = counts([f"g{n}" for n in range(40)], [f"{LONG_NAME}_{n}" for n in range(100)])
    open_result(page, tmp_path / "wide.csv", table)
    expect(drawn(page, "correlations").locator(".xtick").first).to_have_text("…0")
    assert drawn(page, "correlations").locator(".hm image").bounding_box()["width"] > 250
    expect(drawn(page, "distributions").locator(".scatterlayer .trace")).to_have_count(10)


def test_eight_clusters_all_show_however_long_their_members_names(page, tmp_path):
    table = counts([f"{LONG_NAME}_{n}" for n in range(200)], list("abcd"))
    open_result(page, tmp_path / "long.csv", table)
    assert page.get_by_role("group", name="Cluster sizes").evaluate("box => box.scrollHeight <= box.clientHeight")


def test_a_long_legend_stays_clear_of_the_axis_on_a_phone(new_page, tmp_path):
    page = new_page(viewport={"width": 360, "height": 740})
    table = counts([f"g{n}" for n in range(40)], list("abcd"))
    table.insert(0, "family", [f"Family number {n % 10} of long names" for n in range(40)])
    open_result(page, tmp_path / "families.csv", table)
    figure = drawn(page, "pca")
    figure.get_by_label("Colour by").select_option("family")
    expect(figure.locator(".legend li").first).to_have_text("Family number 0 of long names")
    title = figure.locator(".xtitle").bounding_box()
    assert figure.locator(".legend").bounding_box()["y"] >= title["y"] + title["height"] - 1
