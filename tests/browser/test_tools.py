from playwright.sync_api import expect

from tests.support.steps import drawn, sign_up


def test_pasted_scores_give_a_roc_curve_to_slide_along_and_a_single_test_answers_on_a_phone(new_page):
    page = new_page(viewport={"width": 320, "height": 700})
    sign_up(page, "user_of_tools")
    page.get_by_role("link", name="Tools").click()
    page.get_by_label("Or paste the columns").fill("truth\tchance\nsick\t0,9\nwell\t0,6\nsick\t0,4\nwell\t0,1")
    page.get_by_role("button", name="Score the columns").click()
    expect(page.get_by_role("alert")).to_contain_text("which class a high score stands for")
    page.get_by_label("Positive class", exact=True).fill("sick")
    page.get_by_role("button", name="Score the columns").click()
    expect(page.get_by_role("row", name="AUC")).to_contain_text("0.750")
    roc = drawn(page, "roc")
    expect(roc.locator(".caption")).to_contain_text("TP 1, FP 1")
    roc.get_by_role("slider").press("ArrowLeft")
    expect(roc.locator(".caption")).to_contain_text("score of 0.4: sensitivity 100.0%, specificity 50.0%")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.get_by_role("link", name="Single tests").click()
    form = page.get_by_role("form", name="A proportion")
    for label, text in {"Count": "18", "Sample size": "60", "Proportion to": "0.2", "Population": "241"}.items():
        form.get_by_label(label).fill(text)
    form.get_by_role("button", name="Test").click()
    expect(form.get_by_role("status")).to_contain_text("is evidence that the true proportion differs from 0.2")
    expect(form.get_by_role("status")).to_be_in_viewport()
