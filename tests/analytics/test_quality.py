import numpy as np
import pytest

import analytics
from benchmarks.simulate import draw_counts
from tests.analytics.examples import cloud, frame, run, run_with_sheet
from tests.support.page import Page

RECIPE = {"preset": "recommended", "cluster": None}


def experiment(sizes, seed=0):
    """Counts of groups that differ in a fifth of their genes."""
    random = np.random.default_rng(seed)
    changes = random.normal(0, 1.5, (1500, len(sizes))) * (random.random((1500, len(sizes))) < 0.2)
    levels = np.repeat(random.normal(7, 2, (1500, 1)) + changes, sizes, axis=1)
    return draw_counts(levels, random, dispersion=0.04).astype(float)


def warnings_of(result):
    return " ".join(note for note in result.summary["notes"] if "outliers" in note)


@pytest.mark.parametrize("sizes", [(2, 2), (3, 3), (10, 2), (1,) * 8, (15, 15)])
def test_groups_that_differ_by_design_raise_no_alarm(sizes):
    assert not any(warnings_of(run(experiment(sizes, seed), **RECIPE)) for seed in range(4))


@pytest.mark.parametrize("fault", ["shuffled", "noisy", "shallow"])
@pytest.mark.parametrize("sizes", [(3, 3), (15, 15)])
def test_a_bad_sample_is_named_and_kept(sizes, fault):
    values, random = experiment(sizes), np.random.default_rng(1)
    values[:, 4] = {
        "shuffled": random.permutation(values[:, 4]),
        "noisy": (values[:, 4] * 2 ** random.normal(0, 1.5, len(values))).round(),
        "shallow": random.binomial(values[:, 4].astype(int), 0.02),
    }[fault]
    result = run(values, **RECIPE)
    assert '"s4"' in warnings_of(result)
    assert Page(result).marks("sample_pca")[-1].texts == ["s4"]
    assert result.tables["normalized"].shape == values.shape


def test_an_unrelated_sample_is_found_among_log_ratios():
    values = cloud(1000, 8) + cloud(1000, 1, seed=1) * (np.arange(8) != 4)
    assert '"s4"' in warnings_of(run(values))
    assert not warnings_of(run(cloud(1000, 8)))


def test_a_sample_that_is_mostly_missing_is_named():
    values = np.log2(experiment((3, 3)) + 1)
    values[400:, 4] = np.nan
    assert 'half the usual number of values: "s4"' in warnings_of(run(values))


@pytest.mark.parametrize(
    "name",
    [
        "pasilla_gene_counts.tsv",
        "GSE60450_Lactation-GenewiseCounts.txt",
        "featurecounts_crypto_FLC1.txt",
        "E-MTAB-513-query-results.tpms.tsv",
        "cho_yeast.table.txt",
        "nki_semicolon.csv",
    ],
)
def test_sound_public_tables_raise_no_alarm(real_table, name):
    assert not warnings_of(analytics.analyse(real_table(name), RECIPE))


def test_the_plots_show_the_samples_as_they_were_before_averaging():
    values = experiment((3, 3)) + 1
    sheet = {"run": list("ababab"), "group": list("xxxyyy")}
    page = Page(run_with_sheet(values, sheet, read={}, normalize={"average_by": "group"}, label=None))
    logs = np.log2(values + 1)
    assert page.marks("libraries")[0].values.tolist() == values.sum(axis=0).tolist()
    np.testing.assert_allclose(page.marks("correlations")[0].values, np.corrcoef(logs.T), atol=1e-3)
    quantiles = np.quantile(logs, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0, method="nearest")
    np.testing.assert_allclose(page.marks("distributions")[0].quantiles, quantiles, atol=0.02)
    first_axis = np.linalg.svd(logs.T - logs.mean(axis=1), full_matrices=False)
    np.testing.assert_allclose(
        np.abs(page.marks("sample_pca", colour="group")[0].x), np.abs(first_axis.U[:3, 0] * first_axis.S[0]), rtol=2e-3
    )
    assert set(page.chart("sample_pca").controls[0].options) == {"run", "group"}


@pytest.mark.parametrize(
    "values",
    [
        cloud(5, 1),
        cloud(1, 5),
        cloud(2, 3),
        np.ones((6, 5)),
        np.column_stack([cloud(9, 4), np.zeros(9)]),
        np.column_stack([cloud(9, 4), np.full(9, np.nan)]),
        np.vstack([cloud(9, 4), np.full(4, np.nan)]),
        cloud(9, 5) * 1e200,
        cloud(9, 5) * 1e-200,
    ],
)
@pytest.mark.parametrize("kind", ["logged", "intensities"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_plots_of_odd_tables_hold_only_finite_numbers(values, kind):
    result = run(frame(values), read={"kind": kind})
    assert bool(Page(result).as_sent()) == bool(result._analysis.quality)
