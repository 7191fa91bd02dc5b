import pytest
from pandas.testing import assert_frame_equal

import analytics
from tests.analytics.examples import counts, frame, run


@pytest.mark.parametrize("normalize", [{}, {"log2": True}, {"depth": "mrn", "unit": "fpkm", "scale_genes": "center"}])
def test_the_input_is_not_changed(normalize):
    table = frame(counts(), Length=range(500, 560))
    before = table.copy(deep=True)
    run(table, normalize=normalize, cluster={"method": "kmeans"}, reduce=[{"method": "pca"}])
    assert_frame_equal(table, before)


def test_progress_only_moves_forward():
    done = []
    analytics.analyse(frame(counts()), on_progress=lambda stage, fraction: done.append(fraction))
    assert done == sorted(done)
    assert done[0] == 0 < done[-1] <= 1


@pytest.mark.parametrize("shape", [(1, 6), (60, 1)])
def test_one_gene_or_one_sample_is_normalized_and_not_clustered(shape):
    tables = analytics.analyse(frame(counts(*shape))).tables
    assert tables["normalized"].shape == shape
    assert "clusters" not in tables


def test_replicates_of_a_real_experiment_cluster_together(real_table):
    recipe = {"preset": "recommended", "objects": "samples", "cluster": {"k": 6}}
    labels = analytics.analyse(real_table("GSE60450_Lactation-GenewiseCounts.txt"), recipe).tables["clusters"]
    assert labels["cluster"].tolist() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
