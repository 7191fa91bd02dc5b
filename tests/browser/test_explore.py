import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.steps import choose_file, downloaded, drawn, expect_status, find, press_submit

GENES = 1200


@pytest.fixture(scope="module")
def finished(browser, site, tmp_path_factory):
    """The address of a job on three patterns over nine samples, and its submitter's cookies."""
    random, path = np.random.default_rng(0), tmp_path_factory.mktemp("explore") / "patterns.csv"
    raised = np.arange(GENES)[:, None] % 3 == np.arange(9) // 3
    table = pd.DataFrame(random.poisson(100 + 400 * raised), [f"id{n}" for n in range(GENES)], list("abcdefghi"))
    table.insert(0, "symbol", [f"Sym{n}" for n in range(GENES)])
    table.to_csv(path, index_label="gene")
    with browser.new_context(base_url=site.url) as context:
        choose_file(page := context.new_page(), path)
        press_submit(page)
        expect_status(page, "Download")
        return page.url, context.storage_state()


@pytest.fixture
def result(new_page, finished):
    address, cookies = finished
    clipboard = ["clipboard-read", "clipboard-write"]
    page = new_page(viewport={"width": 1200, "height": 1000}, permissions=clipboard, storage_state=cookies)
    page.goto(address)
    drawn(page, "heatmap")
    return page


def drag(page, over, *corners):
    """Through points given as shares of an element's width and height."""
    over.scroll_into_view_if_needed()
    box = over.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners]
    page.mouse.move(*points[0])
    page.mouse.down()
    for point in points[1:]:
        page.mouse.move(*point, steps=4)
    page.mouse.up()


def selected(page):
    page.get_by_role("button", name="Copy IDs").click()
    expect(page.locator("#selection")).to_contain_text("Copied")
    return page.evaluate("navigator.clipboard.readText()").split()


def test_the_heatmap_zooms_to_named_genes_and_its_address_reopens_the_view(result, new_page):
    heatmap = drawn(result, "heatmap")
    canvas = heatmap.locator("canvas")
    expect(heatmap.locator(".caption")).to_contain_text("1,200 genes by 9 samples. Each row is the mean of up to 2.")
    drag(result, canvas, (0.5, 0.4), (0.5, 0.45))
    expect(heatmap.locator(".caption")).to_contain_text(re.compile(r"^\d+ to \d+ of 1,200 genes by 9 samples\.$"))
    canvas.press("+")
    expect(canvas).to_have_accessible_name(re.compile(r"Rows: Sym\d+, Sym"))
    canvas.click()
    expect(result.locator("#gene h3")).to_contain_text(re.compile(r"Sym(\d+) \(id\1\), in cluster \d"))
    result.wait_for_url(re.compile("gene="))

    colleague = new_page()
    colleague.goto(result.url)
    expect(colleague.locator("#gene h3")).to_have_text(result.locator("#gene h3").inner_text())
    expect(drawn(colleague, "heatmap").locator(".caption")).to_have_text(heatmap.locator(".caption").inner_text())
    expect(colleague.get_by_role("button", name=re.compile("Keep this k|Save view"))).to_have_count(0)


def test_a_search_shows_a_gene_and_a_pasted_list_becomes_a_job(result):
    search = result.get_by_label("Find by ID or symbol")
    search.fill(" sym7 ")
    search.press("Enter")
    expect(result.locator("#gene h3")).to_contain_text("Sym7 (id7)")
    expect(drawn(result, "heatmap").locator("canvas")).to_have_accessible_name(re.compile(r"\bSym7\b"))
    closest = result.locator(".correlated button").all_inner_texts()
    assert {int(re.match(r"Sym(\d+)", text)[1]) % 3 for text in closest} == {1}

    result.evaluate("navigator.clipboard.writeText('Sym1\\r\\nid2\\r\\nSYM3, Sym4 Sym5\\r\\nNonesuch\\r\\n')")
    search.clear()
    search.press("Control+V")
    search.press("Enter")
    expect(result.locator("#found")).to_contain_text("selected 5 genes. Not among those analysed: Nonesuch.")
    result.get_by_role("button", name="List", exact=True).click()
    result.get_by_role("checkbox", name="Sym5").uncheck()
    result.get_by_role("button", name="Cluster these").click()
    expect(result.get_by_role("heading", level=1)).to_have_text("patterns.csv, 4 genes")
    expect_status(result, "Download")
    assert pd.read_table(downloaded(result, "clusters.tsv"))["gene"].tolist() == ["id1", "id2", "id3", "id4"]


def test_a_lasso_and_the_heatmap_share_one_selection_which_a_saved_view_keeps(result):
    scores = pd.read_table(downloaded(result, "pca.tsv"), index_col=0)["dim1"]
    plot = drawn(result, "pca").locator(".nsewdrag")
    drag(result, plot, (0.75, 0.02), (0.998, 0.02), (0.998, 0.98), (0.75, 0.98), (0.75, 0.03))
    ids = selected(result)
    assert sorted(ids) == sorted(scores.nlargest(len(ids)).index)
    assert len(ids) in (400, 800)

    heatmap = drawn(result, "heatmap")
    heatmap.get_by_label("Drag to").select_option("Select")
    drag(result, heatmap.locator("canvas"), (0.5, 0.2), (0.5, 0.25))
    expect(result.locator("#selection strong")).to_have_text(re.compile(r"^\d\d genes selected"))
    count = int(result.locator("#selection strong").inner_text().split()[0])
    bright = "plot => [...plot.querySelectorAll('.point')].filter(point => point.style.opacity > 0.5).length"
    assert drawn(result, "pca").evaluate(bright) == count

    result.get_by_text("Saved views").click()
    result.get_by_label("Name of this view").fill("A few genes")
    result.keyboard.press("Enter")
    expect(result.get_by_role("link", name="A few genes")).to_be_visible()
    expect(result.locator("#selection strong")).to_have_text(f"{count} genes selected")
    result.get_by_role("button", name="Clear").click()
    result.wait_for_url(lambda url: "selected" not in url)
    result.get_by_role("link", name="A few genes").click()
    expect(result.locator("#selection strong")).to_have_text(f"{count} genes selected")


def test_a_samples_name_finds_the_cut_that_sets_its_genes_apart_which_can_be_kept(result):
    heatmap = drawn(result, "heatmap")
    find(result, "A")
    expect(result.locator("#found")).to_contain_text("sets apart a clearer branch: 400 genes")
    assert selected(result) == [f"id{n}" for n in range(0, GENES, 3)]
    result.get_by_label("Cut the tree into").fill("3")
    expect(heatmap.locator(".caption")).to_contain_text("previews a cut into 3")
    result.get_by_role("button", name="Keep this k").click()
    expect(result.get_by_role("heading", level=1)).to_have_text("patterns.csv, cut into 3")
    expect_status(result, "Download")
    assert pd.read_table(downloaded(result, "clusters.tsv"))["cluster"].tolist() == [1, 2, 3] * 400
