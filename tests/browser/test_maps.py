from playwright.sync_api import expect

from tests.support.needs import real_data
from tests.support.steps import choose_file, drawn, expect_status, press_submit, previewed


def test_maps_are_compared_ranked_again_and_turned(page):
    choose_file(page, real_data("pbmc68k_reduced.h5ad"))
    expect(previewed(page)).to_contain_text("765 genes × 700 cells")
    page.get_by_label("Known classes").select_option("bulk_labels")
    page.get_by_role("checkbox", name="Metric MDS", exact=True).check()
    page.get_by_role("group", name="PCA parameters").get_by_label("Dimensions").fill("4")
    press_submit(page)
    expect_status(page, "Download")
    expect(page.locator(".facts")).to_contain_text("Cells")
    maps = drawn(page, "maps")
    expect(maps.locator(".panel-title")).to_have_count(3)
    expect(maps.locator(".caption")).to_contain_text('keeps the classes of "bulk_labels" apart best')
    maps.get_by_label("Rank by").select_option("phase")
    expect(maps.locator(".legend li")).to_have_count(3)

    pca = drawn(page, "pca")
    pca.get_by_label("Up").select_option("PC4")
    expect(pca.locator(".ytitle")).to_contain_text("PC4")
    pca.get_by_label("Biplot of the genes").select_option("Shown")
    expect(pca.locator(".annotation").first).to_be_visible()
    expect(drawn(page, "mds_shepard").locator(".point")).to_have_count(2000)
