from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.steps import downloaded, drawn

TITLE = r"<img src=x onerror=alert(1)> $\frac{$ coração"


def open_dialog(page):
    drawn(page, "heatmap").get_by_role("button", name="Export").click()
    return page.get_by_role("dialog", name="Export this figure")


def preview_size(dialog):
    expect(dialog.locator("[aria-busy=false] img")).to_be_visible(timeout=90_000)
    return dialog.locator("img").evaluate("async it => (await it.decode(), [it.naturalWidth, it.naturalHeight])")


def test_an_edited_export_is_previewed_downloaded_and_kept_in_the_address(site, new_page):
    job, page = site.submit(), new_page()
    site.wait_for(job, "download")
    page.goto(f"/results/{job['id']}#heatmap.rows=0-20")
    dialog = open_dialog(page)
    dialog.get_by_label("Width (mm)").fill("5")
    expect(dialog.get_by_role("alert")).to_contain_text("greater than or equal to 40")
    for label, text in {"Title": TITLE, "Width (mm)": "127", "Height (mm)": "127", "Resolution (dpi)": "100"}.items():
        dialog.get_by_label(label, exact=True).fill(text)
    dialog.get_by_label("Print the caption").check()
    assert preview_size(dialog) == [500, 500]
    violations = Axe().run(page, context="#export").response["violations"]
    assert [it["id"] for it in violations] == []

    svg = downloaded(page, "Download SVG").read_text()
    assert TITLE.replace("<", "&lt;").replace(">", "&gt;") in svg
    assert "1 to 20 of" in svg
    assert downloaded(page, "Download PDF").read_bytes().startswith(b"%PDF")
    page.keyboard.press("Escape")
    expect(page.locator("[data-figure=heatmap]").get_by_role("button", name="Export")).to_be_focused()
    assert downloaded(page, "tree.nwk").read_text().strip().endswith(";")

    again = new_page()
    again.goto(page.url)
    dialog = open_dialog(again)
    expect(dialog.get_by_label("Title", exact=True)).to_have_value(TITLE)
    assert preview_size(dialog) == [500, 500]
    dialog.get_by_role("button", name="Reset").click()
    again.wait_for_function("() => !location.hash.includes('export')")
