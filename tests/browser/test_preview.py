import json

import pandas as pd
from playwright.sync_api import expect

from tests.analytics.read.examples import ROWS, xlsx
from tests.support.instance import ENDLESS, EXAMPLE
from tests.support.needs import real_data
from tests.support.steps import choose_file, downloaded, draw_all, drawn, expect_status, press_submit, previewed


def test_the_preview_does_not_wait_behind_a_long_job_and_roles_can_be_changed(page, site):
    ahead = site.submit(recipe=ENDLESS)
    site.wait_for(ahead, "running")
    choose_file(page, EXAMPLE)
    expect(previewed(page)).to_contain_text("3,000 genes × 24 samples")
    site.cancel(ahead)
    expect(page.get_by_label("Role of Length")).to_have_value("length")
    page.get_by_label("Role of skin_2").select_option("ignored")
    page.get_by_label("Role of skin_1").select_option("annotation")
    expect(previewed(page)).to_contain_text("3,000 genes × 22 samples")
    press_submit(page)
    expect_status(page, "Download")
    assert pd.read_table(downloaded(page, "normalized.tsv")).columns[-1] == "testis_2"


def test_the_recipe_follows_the_kind_and_spares_what_was_chosen(page):
    page.goto("/")
    page.get_by_label("Scale each gene").select_option("center")
    page.get_by_label("Drop a file here").set_input_files(EXAMPLE)
    previewed(page)
    page.get_by_label("Kind of values").select_option("logged")
    expect(page.get_by_label("Take log2")).not_to_be_checked()
    expect(page.get_by_label("Sequencing depth")).to_have_value("none")
    expect(page.get_by_label("Scale each gene")).to_have_value("center")


def test_suggested_groups_can_be_corrected_and_averaged(page):
    choose_file(page, EXAMPLE)
    page.get_by_text("Type the groups").click()
    expect(page.get_by_label("group of liver_2")).to_have_value("liver")
    for sample in ("cerebellum_1", "cerebellum_2"):
        page.get_by_label(f"group of {sample}").fill("brain")
        page.keyboard.press("Enter")
    page.get_by_label("Average replicates by").select_option("group")
    press_submit(page)
    expect_status(page, "Download")
    assert list(pd.read_table(downloaded(page, "normalized.tsv"), index_col=0))[:3] == ["brain", "heart", "muscle"]


def test_a_sheet_colours_the_quality_plots_and_a_job_runs_again_without_an_upload(page):
    choose_file(page, real_data("pasilla_gene_counts.tsv"))
    page.get_by_label("Drop a sample sheet").set_input_files(real_data("pasilla_sample_annotation.csv"))
    page.get_by_label("Remove batch").select_option("condition")
    page.get_by_label("Protect the effect of").select_option("condition")
    expect(page.locator("#problem")).to_contain_text('"condition" (option “Remove batch”) is confounded')
    page.get_by_label("Remove batch").select_option("type")
    page.get_by_label("Most variable genes").fill("500")
    press_submit(page)
    expect_status(page, "Download")
    for figure in ("libraries", "distributions", "correlations"):
        expect(drawn(page, figure).locator(".xtick text")).to_have_count(7)
    samples = drawn(page, "sample_pca")
    samples.get_by_label("Colour by").select_option("type")
    expect(samples.locator(".legend li")).to_have_text(["single-read", "paired-end"])

    page.get_by_role("link", name="Run again with changes").click()
    expect(previewed(page)).to_contain_text("14,599 genes × 7 samples")
    expect(page.get_by_label("Most variable genes")).to_have_value("500")
    page.get_by_label("What to group").select_option("samples")
    page.get_by_label("Known classes").select_option("condition")
    press_submit(page)
    expect_status(page, "Download")
    expect(page.get_by_text("The adjusted Rand index is 1.00")).to_be_visible()
    assert json.loads(downloaded(page, "recipe.json").read_text())["normalize"]["remove_batch"] == "type"


def test_an_ambiguous_file_is_settled_on_the_form(page, tmp_path):
    (tmp_path / "commas.tsv").write_text("id\ta\tb\n<b>g1</b>\t1,200\t3,450\ng2\t2,125\t7\n")
    choose_file(page, tmp_path / "commas.tsv")
    expect(previewed(page)).to_contain_text("comma")
    page.get_by_label("Decimal mark").select_option(",")
    expect(previewed(page)).to_contain_text("2 genes × 2 samples")
    expect(page.get_by_role("cell", name="<b>g1</b>")).to_be_visible()


def test_measurements_are_recognised_and_called_features(page, tmp_path):
    rows = "".join(f"{n % 5 + 4.5},{n % 3 + 0.25},{'ab'[n % 2]}\n" for n in range(20))
    (tmp_path / "flowers.csv").write_text("length,width,species\n" + rows)
    choose_file(page, tmp_path / "flowers.csv")
    expect(previewed(page)).to_contain_text("2 features × 20 objects")
    expect(page.get_by_label("Scale each feature")).to_have_value("standardize")
    press_submit(page)
    expect_status(page, "Download")
    expect(page.locator(".facts")).to_contain_text("Features")


def test_a_single_sample_is_only_normalized(page, tmp_path):
    (tmp_path / "one.tsv").write_text("gene\tliver\n" + "".join(f"g{n}\t{20 + n}\n" for n in range(30)))
    choose_file(page, tmp_path / "one.tsv")
    previewed(page)
    expect(page.get_by_label("No clustering")).to_be_checked()
    press_submit(page)
    expect_status(page, "Download")
    draw_all(page)


def test_a_distance_matrix_has_objects_and_no_features(page, tmp_path):
    (tmp_path / "far.csv").write_text(",a,b,c,d\na,0,1.5,2,3\nb,1.5,0,2.5,4\nc,2,2.5,0,1\nd,3,4,1,0\n")
    choose_file(page, tmp_path / "far.csv")
    expect(previewed(page).get_by_role("listitem").first).to_have_text("4 objects")


def test_a_refused_workbook_offers_its_other_sheets(page, tmp_path):
    spoilt = [ROWS[0], *([f"g{n}", n, n + 1] for n in range(9)), ["Myc", 3, "n.d"]]
    (tmp_path / "book.xlsx").write_bytes(xlsx({"Draft": spoilt, "Final": ROWS}))
    choose_file(page, tmp_path / "book.xlsx")
    expect(previewed(page)).to_contain_text("is not a number")
    page.get_by_label("Worksheet").select_option("Final")
    expect(previewed(page)).to_contain_text("2 genes × 2 samples")


def test_several_files_are_one_table_and_cells_are_called_cells(page):
    names = ("barcodes.tsv.gz", "matrix.mtx.gz", "features.tsv.gz")
    choose_file(page, *(real_data(f"tenx_v3/{name}") for name in names))
    expect(previewed(page)).to_contain_text("507 genes × 1,107 cells")
    expect(page.get_by_label("What to group").locator(":checked")).to_have_text("Cells")


def test_a_turned_table_gets_its_lengths_from_a_gtf(page):
    choose_file(page, real_data("gtex_lung.first30.chr21.csv.gz"))
    page.get_by_label("Orientation").select_option("genes_in_columns")
    page.get_by_label("Drop gene information").set_input_files(real_data("gtex_gencode.v26.chr21.gtf.gz"))
    expect(previewed(page)).to_contain_text("With gene lengths")
    expect(previewed(page)).to_contain_text("818 genes × 30 samples")
