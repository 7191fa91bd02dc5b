"""People change their minds, and that must cost neither an upload nor their typing."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.instance import EXAMPLE
from tests.support.steps import choose_file, expect_status, press_submit, previewed, sign_up


@pytest.fixture
def other_table(tmp_path):
    (tmp_path / "other.tsv").write_text("gene\tx\ty\n" + "".join(f"g{n}\t{20 + n}\t{90 - n}\n" for n in range(30)))
    return tmp_path / "other.tsv"


def drop(page, path):
    page.get_by_label("Drop a file here").set_input_files(path)


def type_group(page, sample, group):
    page.get_by_label(f"group of {sample}").fill(group)
    page.keyboard.press("Enter")


def with_a_typed_group(page):
    choose_file(page, EXAMPLE)
    page.get_by_text("Type the groups").click()
    type_group(page, "skin_2", "scar")
    expect(previewed(page)).to_contain_text("describes 24 of 24")


def test_a_sample_that_is_left_out_and_taken_back_keeps_its_typed_group(page):
    with_a_typed_group(page)
    page.get_by_label("Role of skin_2").select_option("ignored")
    expect(page.get_by_label("group of skin_2")).to_have_count(0)
    with page.expect_response("**/upload"):
        type_group(page, "skin_1", "dermis")
    page.get_by_label("Role of skin_2").select_option("sample")
    expect(page.get_by_label("group of skin_2")).to_have_value("scar")
    expect(page.get_by_label("group of skin_1")).to_have_value("dermis")
    expect(previewed(page)).to_contain_text("describes 24 of 24")


def test_typed_groups_outlast_a_wrong_file_a_wrong_orientation_and_the_back_button(page, other_table):
    with_a_typed_group(page)
    drop(page, other_table)
    expect(previewed(page)).to_contain_text("30 genes × 2 samples")
    drop(page, EXAMPLE)
    expect(previewed(page)).to_contain_text("describes 24 of 24")
    page.get_by_label("Orientation").select_option("genes_in_columns")
    expect(previewed(page)).to_contain_text("× 3,000 samples")
    page.get_by_label("Orientation").select_option("genes_in_rows")
    expect(previewed(page)).to_contain_text("describes 24 of 24")
    page.get_by_label("Average replicates by").select_option("group")
    page.get_by_label("No clustering").check()
    press_submit(page)
    expect_status(page, "Download")
    page.go_back()
    expect(previewed(page)).to_contain_text("describes 24 of 24")
    expect(page.get_by_label("group of skin_2")).to_have_value("scar")
    expect(page.get_by_label("Average replicates by")).to_have_value("group")
    expect(page.get_by_label("No clustering")).to_be_checked()


def test_a_failed_upload_keeps_what_was_chosen_for_the_table(page):
    choose_file(page, EXAMPLE)
    page.get_by_label("Role of skin_2").select_option("ignored")
    page.route("**/upload", lambda route: route.abort(), times=1)
    drop(page, EXAMPLE)
    expect(page.get_by_text("The upload did not arrive")).to_be_visible()
    drop(page, EXAMPLE)
    expect(previewed(page)).to_contain_text("× 23 samples")


def test_a_refused_role_can_be_changed_back(page):
    choose_file(page, EXAMPLE)
    identifier = EXAMPLE.read_text().partition("\t")[0]
    page.get_by_label(f"Role of {identifier}", exact=True).select_option("sample")
    expect(page.locator("#preview .problem")).to_be_visible()
    page.get_by_label(f"Role of {identifier}", exact=True).select_option("id")
    expect(previewed(page)).to_contain_text("3,000 genes × 24 samples")


def test_a_reload_keeps_the_upload_and_the_submit_tab_starts_afresh(page):
    choose_file(page, EXAMPLE)
    previewed(page)
    page.reload()
    expect(previewed(page)).to_contain_text("3,000 genes")
    page.get_by_role("link", name="Submit", exact=True).click()
    page.wait_for_load_state("networkidle")
    expect(page.locator("#preview")).to_be_hidden()


def test_back_after_logging_out_shows_nothing_of_the_upload(page):
    sign_up(page, "shared-computer")
    choose_file(page, EXAMPLE)
    page.get_by_label("Name of the job").fill("Unpublished")
    previewed(page)
    page.get_by_role("link", name="Results", exact=True).click()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_text("You are logged out")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Find a job")).to_be_visible()
    with page.expect_response("**/check") as check:
        page.go_back()
    assert check.value.json()["uploads"] == {}
    expect(page.get_by_label("Name of the job")).to_have_value("")


def test_signing_up_in_another_tab_leaves_the_form_working(page):
    choose_file(page, EXAMPLE)
    previewed(page)
    sign_up(page.context.new_page(), "second-tab")
    press_submit(page)
    expect(page.get_by_text("Only you can see job")).to_be_visible()


def test_a_file_chosen_while_submit_waits_is_the_one_that_runs_once(page, other_table):
    choose_file(page, EXAMPLE)
    previewed(page)
    held = []
    page.route("**/upload", lambda route: held.append(route))
    with page.expect_request("**/upload"):
        drop(page, EXAMPLE)
    page.get_by_role("button", name="Submit").dblclick()
    with page.expect_request("**/check"):
        drop(page, other_table)
    page.unroute("**/upload")
    page.wait_for_url(re.compile("/results/"))
    page.get_by_role("link", name="Results", exact=True).click()
    expect(page.locator("main").get_by_role("link", name=".tsv")).to_have_text(["other.tsv"])


def test_the_preview_comes_though_an_answer_was_lost(page):
    page.route("**/check", lambda route: route.abort(), times=1)
    choose_file(page, EXAMPLE)
    expect(previewed(page)).to_contain_text("3,000 genes")
