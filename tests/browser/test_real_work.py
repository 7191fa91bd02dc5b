"""Four pieces of real work, done through the pages alone. Each must end in what is known of the biology."""

import re

import pandas as pd
from playwright.sync_api import expect

from tests.support.needs import real_data
from tests.support.pictures import picture
from tests.support.steps import choose_file, downloaded, drawn, expect_status, find, press_submit, previewed, rows_of

# Entrez IDs of keratins: 5 and 14 mark basal cells, 8 and 18 luminal ones. Casein beta is made for milk.
KRT5, KRT14, KRT8, KRT18, CSN2 = "110308", "16664", "16691", "16668", "12991"
# Albumin, fibrinogen alpha and apolipoprotein A2; and cardiac troponin T.
LIVER_GENES, TNNT2 = {"ENSG00000163631", "ENSG00000171560", "ENSG00000158874"}, "ENSG00000118194"
# Cyclins of G1, and of mitosis.
CLN1, CLN2, CLB1 = "YMR199W", "YPL256C", "YGR108W"


def run(page):
    press_submit(page)
    expect_status(page, "Download")


def clusters_of(page):
    return pd.read_table(downloaded(page, "clusters.tsv"), index_col=0, dtype={0: str})["cluster"]


def test_mammary_cells_are_checked_compared_clustered_explained_and_exported(new_page):
    """This is the tutorial, docs/guide.md."""
    page = new_page(viewport={"width": 1100, "height": 800}, permissions=["clipboard-read", "clipboard-write"])
    choose_file(page, real_data("GSE60450_Lactation-GenewiseCounts.txt"))
    expect(previewed(page)).to_contain_text("27,179 genes × 12 samples")
    expect(previewed(page)).to_contain_text("IDs but no symbols")
    picture("preview", page.locator("#preview"))
    page.get_by_label("Drop a sample sheet").set_input_files(real_data("GSE60450_targets.txt"))
    page.get_by_role("checkbox", name="Compare groups").check()
    page.get_by_label("Groups in").select_option("CellType")
    page.get_by_label("Block", exact=True).select_option("Status")
    page.get_by_label("Drop gene sets").set_input_files(real_data("mouse.reactome.gmt"))
    expect(page.locator("#words")).to_contain_text(re.compile('"basal" against "luminal".*mouse.reactome.gmt'))
    picture("studies", page.get_by_role("region", name="Look deeper"))
    run(page)

    expect(page.locator("#quality")).to_contain_text("No sample stands out as an outlier.")
    expect(page.locator("#quality")).to_contain_text("Every sample is most like another of its own group.")
    expect(drawn(page, "sample_pca").locator(".legend li")).to_have_text(["basal", "luminal"])
    picture("samples", drawn(page, "sample_pca"))

    expect(drawn(page, "volcano").locator(".legend")).to_contain_text("Higher in basal")
    picture("volcano", page.locator("#compare h2"), drawn(page, "volcano"))
    for gene, sign in {KRT5: 1, KRT14: 1, KRT8: -1, KRT18: -1}.items():
        page.get_by_label("Find an ID or symbol").fill(gene)
        first = page.get_by_role("group", name="The comparison, gene by gene").locator("tbody tr").first.locator("td")
        expect(first.first).to_have_text(gene)
        assert sign * float(first.nth(1).inner_text()) > 1

    table, clusters = rows_of(page, "Cluster sizes"), clusters_of(page)
    assert table[clusters[CSN2] - 1]["Highest in"].startswith("luminal/lactate")
    assert table[clusters[KRT5] - 1]["Highest in"].startswith("basal")
    expect(drawn(page, "profiles").locator(".panel-title")).to_have_count(8)
    picture("clusters", page.get_by_role("group", name="Cluster sizes"))
    expect(page.locator("#enrichment")).to_contain_text(
        re.compile(f"Cluster {clusters[KRT5]}: .* Extracellular matrix")
    )
    picture("enrichment", drawn(page, "enrichment"))

    picture("heatmap", drawn(page, "heatmap"))
    drawn(page, "heatmap").get_by_role("button", name="Export").click()
    assert "luminal" in downloaded(page, "Download SVG").read_text()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Copy methods").click()
    expect(page.locator("#methods").get_by_role("button")).to_have_text("Copied")
    methods = page.evaluate("navigator.clipboard.readText()")
    assert methods.startswith("The data were analysed with CORAZON")
    assert '"Status" as a blocking factor' in methods
    assert "\n\n1. Robinson MD" in methods

    page.get_by_role("button", name="Cluster the significant genes").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("significant genes")
    expect_status(page, "Download")
    expect(page.locator(".notes")).to_contain_text("separate by construction")


def test_the_liver_genes_are_found_and_downloaded_and_the_tissue_that_shapes_the_clusters_is_named(page):
    choose_file(page, real_data("hpa_tissue_consensus.tsv.gz"))
    expect(previewed(page)).to_contain_text("19,670 genes × 61 samples")
    page.get_by_role("group", name="Hierarchical parameters").get_by_label("Number of clusters").fill("20")
    page.get_by_role("checkbox", name="Influence").check()
    expect(page.get_by_role("heading", name="Influence")).to_be_hidden()
    page.get_by_role("button", name="Use K-Means").click()
    expect(page.locator("#words")).to_contain_text("K-Means into 20 clusters")
    run(page)

    [liver] = [row for row in rows_of(page, "Cluster sizes") if row["Highest in"] == "liver"]
    find(page, "liver")
    expect(page.locator("#found")).to_contain_text(f'Cluster {liver["Cluster"]} stands out most in "liver"')
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name=f"Select cluster {liver['Cluster']}", exact=True).click()
    with page.expect_download() as download:
        page.locator("#selection").get_by_role("button", name="Download").click()
    genes = set(pd.read_table(download.value.path(), index_col=0).index)
    assert len(genes) == int(liver["Genes"]) < 700
    assert genes >= LIVER_GENES
    assert TNNT2 not in genes

    # No tissue has more genes of its own.
    expect(page.locator("#influence .finding")).to_contain_text('Without "testis"')
    expect(page.locator("#influence .caution")).to_have_count(0)


def test_the_yeast_clusters_that_cycle_are_named_and_shown_in_time_order(page):
    choose_file(page, real_data("cho_yeast.table.txt"))
    run(page)
    expect(drawn(page, "heatmap").get_by_label("Samples").first).to_have_value("In time order")
    assert rows_of(page, "Cluster sizes")[clusters_of(page)[CLN2] - 1]["Over time"].startswith("Cycles")

    page.get_by_label("Cut the tree into").fill("16")
    page.get_by_role("button", name="Keep this k").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("cut into 16")
    expect_status(page, "Download")
    cycles = {
        int(row["Cluster"]): [float(number) for number in re.findall(r"[\d.]+", row["Over time"])]
        for row in rows_of(page, "Cluster sizes")
        if row["Over time"].startswith("Cycles")
    }
    # These cells divide about every 85 minutes, and G1 comes first.
    clusters = clusters_of(page)
    period, peak = cycles[clusters[CLN2]]
    assert (80 <= period <= 90, 15 <= peak <= 30, len(cycles) >= 3) == (True, True, True)
    assert clusters[CLN1] == clusters[CLN2] != clusters[CLB1]
    titles = drawn(page, "profiles").locator(".panel-title").all_inner_texts()[: len(cycles)]
    assert [int(re.search(r"\d+", title)[0]) for title in titles] == sorted(cycles, key=lambda it: cycles[it][1])


def test_leukaemias_get_a_best_map_their_known_markers_and_an_accuracy_with_its_interval(page):
    table = real_data("golub_all_aml_train.gct")
    choose_file(page, table)
    page.get_by_label("Drop a sample sheet").set_input_files(real_data("golub_all_aml_train.cls"))
    # Every map but UMAP, which takes long to load.
    for tick in ("Evaluate a predictor", "Markers", "Metric MDS", "Correspondence analysis", "t-SNE", "Isomap"):
        page.get_by_role("checkbox", name=tick, exact=True).check()
    page.get_by_label("Top features").fill("50")
    page.get_by_label("Drop a table to label").set_input_files(table)
    expect(page.locator("#words")).to_contain_text('"class" predicted by a linear SVM')
    expect(page.get_by_label("Known classes")).to_have_value("class")
    run(page)

    expect(drawn(page, "maps").locator(".caption")).to_contain_text('PCA, which keeps the classes of "class" apart')
    for leukaemia, markers in {"ALL": ["C-myb", "Cyclin D3"], "AML": ["Cystatin C", "Zyxin", "CD33"]}.items():
        for marker in markers:
            expect(page.get_by_role("group", name=f'Raised in class "{leukaemia}"')).to_contain_text(marker)

    prediction = page.locator("#evaluate")
    expect(prediction).to_contain_text("learned without the samples that it was tested on")
    accuracy = prediction.get_by_role("row", name=re.compile("^Accuracy")).first.inner_text()
    value, low, _, by_guessing = map(float, re.findall(r"([\d.]+)%", accuracy))
    assert by_guessing == 71.1 < low < value - 5
    assert value >= 90
    expect(drawn(page, "roc")).to_contain_text("Sensitivity")
    expect(page.locator("#labelled")).to_contain_text('27 "ALL", 11 "AML"')

    page.get_by_role("link", name="Run again with changes").click()
    expect(page.locator("[data-upload=to_label]")).to_contain_text(table.name)
    page.get_by_role("checkbox", name="Evaluate a predictor").uncheck()
    expect(page.locator("#words")).not_to_contain_text("predicted")
    expect(page.locator("#problem")).to_be_empty()
