from playwright.sync_api import expect

from tests.support.needs import real_data
from tests.support.steps import choose_file, drawn, expect_status, press_submit, previewed


def test_two_groups_are_compared_searched_and_their_genes_clustered(page):
    choose_file(page, real_data("pasilla_gene_counts.tsv"))
    previewed(page)
    page.get_by_label("Drop a sample sheet").set_input_files(real_data("pasilla_sample_annotation.csv"))
    page.get_by_role("radio", name="No clustering").check()
    page.get_by_role("checkbox", name="Compare groups").check()
    page.get_by_label("Groups in").select_option("condition")
    page.get_by_label("First group").select_option("treated")
    page.get_by_label("Second group").select_option("untreated")
    page.get_by_label("Block", exact=True).select_option("type")
    expect(page.locator("#words")).to_contain_text('"treated" against "untreated"')
    press_submit(page)
    expect_status(page, "Download")
    expect(drawn(page, "volcano").locator(".legend")).to_contain_text("Higher in treated")

    # The treatment knocks down this gene, pasilla.
    page.get_by_label("Find an ID or symbol").fill("fbgn0261552")
    rows = page.get_by_role("group", name="The comparison, gene by gene").locator("tbody tr")
    expect(rows).to_have_count(1)
    assert float(rows.locator("td").nth(1).inner_text()) < -1

    page.get_by_role("button", name="Cluster the significant genes").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("significant genes")
    expect_status(page, "Download")
    expect(page.locator(".notes")).to_contain_text("separate by construction")
    expect(drawn(page, "heatmap").locator(".caption")).to_contain_text("by 7 samples")
