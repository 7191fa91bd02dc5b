"""Each kind of real table must give a page with the recommended recipe. The browser tests take four others further."""

import pytest

from analytics import analyse
from tests.support.needs import real_data
from tests.support.page import Page

TENX = [f"tenx_v3/{name}" for name in ("barcodes.tsv.gz", "matrix.mtx.gz", "features.tsv.gz")]
# The files, the sample sheet, and whether there is anything to cluster.
TABLES = [
    (["E-MTAB-513-query-results.tpms.tsv"], None, True),
    (TENX, None, True),
    (["featurecounts_crypto_FLC1.txt"], None, True),
    (["htseq_single_mouse.tsv"], None, False),
    (["star_ERR458837_ReadsPerGene.out.tab"], None, False),
    (["l1000_v1.3.gct"], None, True),
    (["GSE117751_series_matrix.nocontact.txt"], None, True),
    (["SRP254919.salmon.merged.gene_counts.top1000cov.tsv"], None, True),
    (["salmon_SRR1039508.quant.sf.gz"], None, False),
    (["rsem_ERR188021.genes.results.gz", "rsem_ERR188088.genes.results.gz"], None, True),
    (["Dunham2002.pcl"], None, True),
    (["nki_semicolon.csv"], None, True),
    (["nanostring_GSE117751_counts.csv"], "nanostring_GSE117751_samples.csv", True),
]


@pytest.mark.parametrize(("files", "sheet", "is_clustered"), TABLES, ids=[files[0] for files, _, _ in TABLES])
def test_a_public_table_gives_a_page_and_is_not_taken_for_a_time_course(files, sheet, is_clustered):
    recipe = {"preset": "recommended", "select": {"top_variable": 1000}}
    page = Page(analyse(list(map(real_data, files)), recipe, samples=sheet and real_data(sheet)))
    assert ("profiles" in page.as_sent()) == is_clustered
    assert "The times are taken" not in page.text
