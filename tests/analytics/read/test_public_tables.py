from pathlib import Path

import numpy as np
import pytest

DATA = Path(__file__).resolve().parents[4] / "shared" / "data"


@pytest.mark.skipif(not DATA.is_dir(), reason="the public tables are not beside the checkout")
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
    ],
)
def test_a_public_table_is_read_as_it_is_published(read, name, shape, missing, kind):
    table = read(DATA / name).table
    assert (table.values.shape, np.isnan(table.values).sum(), table.kind) == (shape, missing, kind)
