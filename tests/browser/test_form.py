import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.instance import EXAMPLE
from tests.support.steps import choose_file, downloaded, drawn, expect_status, press_submit, small_table


def test_only_the_chosen_algorithms_parameters_show(page):
    page.goto("/")
    expect(page.get_by_label("Linkage")).to_be_visible()
    expect(page.get_by_label("Bandwidth", exact=True)).to_be_hidden()
    page.get_by_label("Mean Shift", exact=True).check()
    expect(page.get_by_label("Linkage")).to_be_hidden()
    expect(page.get_by_label("Bandwidth", exact=True)).to_have_value("auto")


def test_the_form_follows_typing_and_names_what_is_missing_as_it_calls_it(page):
    page.goto("/")
    page.get_by_role("group", name="Hierarchical parameters").get_by_label("Number of clusters").fill("13")
    expect(page.locator("#words")).to_contain_text("into 13 clusters")
    page.get_by_role("checkbox", name="Compare groups").check()
    expect(page.locator("#problem")).to_contain_text("choose “Groups in”")
    expect(page.get_by_label("Groups in")).to_be_visible()


def test_tpm_after_tmm_is_explained_and_the_job_can_then_only_normalize(page):
    choose_file(page, EXAMPLE)
    page.get_by_label("Unit", exact=True).select_option("tpm")
    expect(page.locator("#problem")).to_contain_text("would cancel TMM")
    page.get_by_label("Sequencing depth").select_option("none")
    page.get_by_label("Take log2").uncheck()
    page.get_by_label("No clustering").check()
    expect(page.locator("#problem")).to_be_empty()
    press_submit(page)
    expect_status(page, "Download")
    assert pd.read_table(downloaded(page, "normalized.tsv"), index_col=0).sum().tolist() == pytest.approx([1e6] * 24)
    expect(page.get_by_role("link", name="clusters.tsv")).to_have_count(0)


def test_a_job_can_be_submitted_without_scripts(new_page):
    page = new_page(java_script_enabled=False)
    choose_file(page, EXAMPLE)
    press_submit(page)
    expect_status(page, "Download")


def test_a_job_can_be_submitted_by_keyboard_alone(page):
    page.goto("/")
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.name") == "example":
            break
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("/results/"))
    expect_status(page, "Download")


def test_names_stay_text_and_no_page_is_wider_than_a_phone(new_page, tmp_path):
    name = "<i>coração</i>"
    page = new_page(viewport={"width": 360, "height": 740})
    choose_file(page, small_table(tmp_path / "names.tsv", [name, *"abc"]))
    press_submit(page)
    expect_status(page, "Download")
    expect(drawn(page, "profiles").locator(".xtick").first).to_have_text(name)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for address in ("/", "/results", "/results/none", "/help/", "/help/recipe", "/signup", "/login"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_the_api_page_draws(page):
    page.goto("/api/v1/docs")
    expect(page.get_by_text("Submit a job")).to_be_visible()
