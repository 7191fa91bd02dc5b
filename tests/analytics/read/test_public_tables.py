import numpy as np
import pytest


@pytest.mark.parametrize(
    ("name", "shape", "missing", "kind"),
    [
        ("pasilla_gene_counts.tsv", (14599, 7), 0, "counts"),
        ("GSE60450_Lactation-GenewiseCounts.txt", (27179, 12), 0, "counts"),
        ("featurecounts_crypto_FLC1.txt", (6795, 30), 0, "counts"),
        ("htseq_two_samples.tsv", (7124, 2), 0, "counts"),
        ("SRP254919.salmon.merged.gene_counts.top1000cov.tsv", (1000, 6), 0, "counts"),
        ("nanostring_GSE117751_counts.csv", (457, 42), 0, "counts"),
        ("hpa_tissue_consensus.tsv.gz", (19670, 61), 19406, "abundance"),
        ("E-MTAB-513-query-results.tpms.tsv", (46779, 16), 0, "abundance"),
        ("cho_yeast.table.txt", (2951, 17), 0, "logged"),
        ("Dunham2002.pcl", (6694, 16), 7983, "logged"),
        ("nki_semicolon.csv", (56, 337), 78, "logged"),
        ("golub_all_aml_train.gct", (7129, 38), 0, "intensities"),
        ("l1000_v1.3.gct", (978, 377), 0, "logged"),
        ("GSE117751_series_matrix.nocontact.txt", (458, 42), 0, "counts"),
        ("htseq_single_mouse.tsv", (49768, 1), 0, "counts"),
        ("star_ERR458837_ReadsPerGene.out.tab", (57773, 1), 0, "counts"),
        ("salmon_SRR1039508.quant.sf.gz", (205870, 1), 0, "counts"),
        ("rsem_ERR188021.genes.results.gz", (58288, 1), 0, "counts"),
        ("pbmc68k_reduced.h5ad", (765, 700), 0, "logged"),
    ],
)
def test_a_public_table_is_read_as_it_is_published(read, real_table, name, shape, missing, kind):
    table = read(real_table(name)).table
    assert (table.values.shape, np.isnan(table.values).sum(), table.kind) == (shape, missing, kind)


def test_a_public_10x_folder_is_read_as_cells(read, real_table):
    names = ["barcodes.tsv.gz", "matrix.mtx.gz", "features.tsv.gz"]
    reading = read([(name, real_table(f"tenx_v3/{name}").read_bytes()) for name in names])
    assert (reading.table.values.shape, reading.table.kind, reading.cells) == ((507, 1107), "single_cell", True)
    assert np.count_nonzero(reading.table.values) == 23866


@pytest.mark.parametrize(
    ("name", "reason"), [("GSE52778_series_matrix.nocontact.txt", "supplementary"), ("mouse.reactome.gmt", "gene sets")]
)
def test_a_public_file_with_no_values_is_refused(refusal, real_table, name, reason):
    assert reason in refusal(real_table(name))
