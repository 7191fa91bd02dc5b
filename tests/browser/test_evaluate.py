from playwright.sync_api import expect

from tests.support.needs import real_data
from tests.support.steps import choose_file, drawn, expect_status, press_submit, previewed


def test_leukaemias_go_from_gct_and_cls_to_a_roc_curve_and_label_a_second_table(page):
    table = real_data("golub_all_aml_train.gct")
    choose_file(page, table)
    previewed(page)
    page.get_by_label("Drop a sample sheet").set_input_files(real_data("golub_all_aml_train.cls"))
    page.get_by_role("checkbox", name="Evaluate a predictor").check()
    expect(page.get_by_label("What to group")).to_have_value("samples")
    page.get_by_label("Predict", exact=True).select_option("class")
    page.get_by_label("Top features").fill("50")
    page.get_by_label("Drop a table to label").set_input_files(table)
    expect(page.locator("#words")).to_contain_text('"class" predicted by a linear SVM')
    press_submit(page)
    expect_status(page, "Download")

    expect(page.locator("#evaluate")).to_contain_text('The positive class is "AML"')
    expect(drawn(page, "roc")).to_contain_text("Sensitivity")
    expect(page.locator("#labelled")).to_contain_text('27 "ALL", 11 "AML"')

    page.get_by_role("link", name="Run again with changes").click()
    expect(page.locator("[data-upload=to_label]")).to_contain_text(table.name)
    page.get_by_role("checkbox", name="Evaluate a predictor").uncheck()
    expect(page.locator("#words")).not_to_contain_text("predicted")
    expect(page.locator("#problem")).to_be_empty()
