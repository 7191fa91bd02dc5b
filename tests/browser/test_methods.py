from playwright.sync_api import expect

from tests.analytics.examples import counts, frame
from tests.support.steps import choose_file, expect_status, press_submit


def test_the_methods_are_copied_with_their_numbered_references(new_page, tmp_path):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    frame(counts()).to_csv(path := tmp_path / "counts.csv")
    choose_file(page, path)
    press_submit(page)
    expect_status(page, "Download")
    page.locator("#methods").get_by_role("button", name="Copy methods").click()
    expect(page.locator("#methods").get_by_role("button")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("The data were analysed with CORAZON")
    assert "\n\n1. Robinson MD" in copied
