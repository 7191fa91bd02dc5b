"""Each kind of real table goes through the form: the preview must be right, and one press must give a result."""

import pytest
from playwright.sync_api import expect

from tests.support.needs import real_data
from tests.support.steps import choose_file, draw_all, expect_status, press_submit, previewed

TENX = [f"tenx_v3/{name}" for name in ("barcodes.tsv.gz", "matrix.mtx.gz", "features.tsv.gz")]
RSEM = ["rsem_ERR188021.genes.results.gz", "rsem_ERR188088.genes.results.gz"]

# The files, the sample sheet, and what the preview must say.
TABLES = [
    (["pasilla_gene_counts.tsv"], "pasilla_sample_annotation.csv", "14,599 genes × 7 samples Read counts"),
    (["GSE60450_Lactation-GenewiseCounts.txt"], "GSE60450_targets.txt", "27,179 genes × 12 samples Read counts"),
    (["hpa_tissue_consensus.tsv.gz"], None, "19,670 genes × 61 samples Abundance"),
    (["E-MTAB-513-query-results.tpms.tsv"], None, "46,779 genes × 16 samples Abundance"),
    (["cho_yeast.table.txt"], None, "2,951 genes × 17 samples Logged"),
    (["golub_all_aml_train.gct"], "golub_all_aml_train.cls", "7,129 genes × 38 samples Array intensities"),
    (["pbmc68k_reduced.h5ad"], None, "765 genes × 700 samples Logged"),
    (TENX, None, "507 genes × 1,107 cells Single-cell"),
    (["featurecounts_crypto_FLC1.txt"], None, "6,795 genes × 30 samples Read counts"),
    (["htseq_single_mouse.tsv"], None, "49,768 genes × 1 sample Read counts"),
    (["star_ERR458837_ReadsPerGene.out.tab"], None, "57,773 genes × 1 sample Read counts"),
    (["l1000_v1.3.gct"], None, "978 genes × 377 samples Logged"),
    (["GSE117751_series_matrix.nocontact.txt"], None, "458 genes × 42 samples Read counts"),
    (["SRP254919.salmon.merged.gene_counts.top1000cov.tsv"], None, "1,000 genes × 6 samples Read counts"),
    (["salmon_SRR1039508.quant.sf.gz"], None, "205,870 genes × 1 sample Read counts"),
    (RSEM, None, "58,288 genes × 2 samples Read counts"),
    (["Dunham2002.pcl"], None, "6,694 genes × 16 samples Logged"),
    (["nki_semicolon.csv"], None, "56 genes × 337 samples Logged"),
    (["nanostring_GSE117751_counts.csv"], "nanostring_GSE117751_samples.csv", "457 genes × 42 samples Read counts"),
]
# Drawing is slow, so it is left to one table of each shape: tall, wide, of cells, with gaps, of one or two samples.
DRAWN = {"pasilla_gene_counts.tsv", "nki_semicolon.csv", TENX[0], "Dunham2002.pcl", "htseq_single_mouse.tsv", RSEM[0]}


@pytest.mark.parametrize(("files", "sheet", "understood"), TABLES, ids=[files[0] for files, _, _ in TABLES])
def test_a_real_table_is_previewed_and_analysed(page, files, sheet, understood):
    choose_file(page, *map(real_data, files))
    if sheet:
        page.get_by_label("Drop a sample sheet").set_input_files(real_data(sheet))
        expect(page.get_by_text("See or edit the sample sheet")).to_be_visible()
    assert understood in " ".join(previewed(page).inner_text().split())
    press_submit(page)
    expect_status(page, "Download")
    if files[0] in DRAWN:
        draw_all(page)


def test_two_identical_samples_cannot_be_clustered_and_run_again_without(page):
    choose_file(page, real_data("htseq_two_samples.tsv"))
    expect(previewed(page)).to_contain_text("7,124 genes × 2 samples")
    press_submit(page)
    expect_status(page, "Error")
    expect(page.locator(".problem")).to_contain_text("distinct")
    page.get_by_role("link", name="Run again with changes").click()
    page.get_by_label("No clustering").check()
    press_submit(page)
    expect_status(page, "Download")


def test_a_turned_table_gets_its_lengths_from_a_gtf(page):
    choose_file(page, real_data("gtex_lung.first30.chr21.csv.gz"))
    page.get_by_label("Orientation").select_option("genes_in_columns")
    page.get_by_label("Drop gene information").set_input_files(real_data("gtex_gencode.v26.chr21.gtf.gz"))
    expect(previewed(page)).to_contain_text("With gene lengths")
    expect(previewed(page)).to_contain_text("818 genes × 30 samples")
    page.get_by_label("Unit", exact=True).select_option("fpkm")
    press_submit(page)
    expect_status(page, "Download")


@pytest.mark.parametrize(
    ("file", "reason"), [("GSE52778_series_matrix.nocontact.txt", "supplementary"), ("mouse.reactome.gmt", "gene sets")]
)
def test_a_file_with_no_values_is_refused_in_the_preview(page, file, reason):
    choose_file(page, real_data(file))
    assert reason in previewed(page).inner_text()
