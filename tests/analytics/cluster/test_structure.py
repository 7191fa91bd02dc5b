import numpy as np
import pytest
from scipy.stats import zscore

import analytics
from analytics.export.methods import methods_of
from tests.analytics.examples import blobs, cloud, notes, run
from tests.support.page import Page

WARD = {"method": "hierarchical", "k": 8}
NOISES = {
    "plain": cloud(300, 10),
    "z-scored before the upload": zscore(cloud(300, 3), axis=1).round(3),
    "even": np.random.default_rng(0).uniform(size=(300, 2)),
    "of uneven loudness": cloud(300, 12) * np.exp(cloud(300, 1, seed=1) / 2),
    "far from zero": cloud(300, 4) + 1000,
    "wide": cloud(12, 500),
}


@pytest.mark.parametrize("name", NOISES)
def test_noise_is_called_noise_under_a_fixed_k(name):
    result = run(NOISES[name], cluster=WARD)
    assert (result.summary["cluster"]["k"], result.summary["cluster"]["structure"]) == (8, "noise")
    assert "no better than random noise" in notes(result)


@pytest.mark.parametrize("options", [WARD, {"method": "kmeans"}, {"method": "meanshift"}])
def test_the_page_tells_noise_from_clusters_under_every_method(options):
    noise = run(cloud(150, 5), normalize={"scale_genes": "zscore"}, cluster=options)
    assert "No cluster structure" in Page(noise).text
    real = run(blobs()[0], cluster=options)
    assert "do form clusters" in Page(real).text
    assert "noise" not in notes(real)


@pytest.mark.parametrize("samples", [6, 12])
def test_the_skew_of_low_counts_is_told_for_what_it_may_be(samples):
    random = np.random.default_rng(0)
    low = random.negative_binomial(2, 2 / (2 + random.lognormal(0, 1.5, (3000, 1))), (3000, samples))
    assert run(low, preset="recommended", reduce=[]).summary["cluster"]["structure"] in ("extremes", "noise")


def test_skewed_values_get_a_note_under_a_correlation_too():
    result = run(np.exp(cloud(300, 6)), cluster=WARD | {"k": "auto", "distance": "pearson", "linkage": "average"})
    assert any("Skewed noise" in note for note in result.summary["notes"])


def test_genes_that_are_each_somewhat_higher_in_one_sample_keep_their_clusters():
    values = cloud(600, 6) + 3 * np.eye(6).repeat(100, axis=0)
    result = run(values, preset="recommended", reduce=[], cluster={"method": "kmeans", "k": "auto"})
    assert result.summary["cluster"]["k"] == 6


def test_genes_that_are_each_far_higher_in_one_sample_do_form_clusters():
    values = cloud(300, 6) + 5 * np.eye(6).repeat(50, axis=0)
    assert run(values, preset="recommended", reduce=[]).summary["cluster"]["structure"] == "clear"


def test_mean_shift_on_noise_claims_no_number_of_clusters():
    result = run(cloud(150, 5), normalize={"scale_genes": "zscore"}, cluster={"method": "meanshift"})
    assert "the number of clusters means nothing" in Page(result).text
    assert "No cluster structure was found" in methods_of(result.recipe, result.summary).paragraph


def test_one_correlated_cloud_is_gradual_and_has_one_cluster():
    cluster = run(cloud(200, 5) @ cloud(5, 5), cluster=WARD | {"k": "auto"}).summary["cluster"]
    assert (cluster["k"], cluster["structure"]) == (1, "gradual")


def test_three_samples_against_three_are_not_called_noise():
    values = np.repeat(cloud(1000, 2, seed=1) / 2, 3, axis=1) + cloud(1000, 6)
    result = run(values, objects="samples", cluster=WARD | {"k": "auto"})
    assert result.summary["cluster"]["sizes"] == [3, 3]
    assert "too few to tell" in Page(result).text


@pytest.mark.parametrize("name", ["cho_yeast.table.txt", "Dunham2002.pcl"])
def test_the_faint_structure_of_yeast_is_not_called_noise(real_table, name):
    result = analytics.analyse(real_table(name), {"preset": "recommended", "reduce": []})
    assert result.summary["cluster"]["structure"] == "weak"
