import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ttest_ind

from analytics import InputError
from analytics.export.methods import methods_of
from tests.analytics.examples import notes, run_with_sheet
from tests.support.page import Page

APART = [(donor, "ab"[donor % 2], 20 + 3 * donor) for donor in range(8)]
PAIRED = [(donor, state, size) for state, size in (("a", 15), ("b", 40)) for donor in range(4)]
AGAINST_R = """
for (name in names(tables)) {
    a <- if (name == "apart") rep(1:0, 4) else rep(1:0, each = 4)
    y <- edgeR::DGEList(tables[[name]])
    keep <- rowSums(edgeR::cpm(y) >= 5 / min(tapply(y$samples$lib.size, a, median)) * 1e6) >= 4
    y <- edgeR::calcNormFactors(y[keep, , keep.lib.sizes = FALSE])
    design <- if (name == "apart") model.matrix(~a) else model.matrix(~factor(rep(1:4, 2)) + a)
    fit <- limma::eBayes(limma::lmFit(log2(edgeR::cpm(y) + 1), design), trend = TRUE)
    give(cbind(fit$coefficients[, "a"], fit$t[, "a"], fit$p.value[, "a"]), name)
}
"""


def cells(design, genes=400):
    """Donors differ, and the two states do not."""
    random = np.random.default_rng(0)
    levels = random.lognormal(0, 1.3, (genes, 1)) * random.lognormal(0, 0.3, (genes, len(design)))
    donors, states, sizes = zip(*design, strict=True)
    sheet = {"donor": np.repeat([f"d{it}" for it in donors], sizes), "state": np.repeat(states, sizes)}
    return random.poisson(levels[:, np.repeat(donors, sizes)]), sheet


def compared(values, sheet, recipe=None, **options):
    start = {"read": {"kind": "single_cell"}, "normalize": {"unit": "cp10k", "log2": True}}
    return run_with_sheet(
        values, sheet, compare={"by": "state", "groups": ["a", "b"]} | options, **start | (recipe or {})
    )


def false_share(result):
    return (result.tables["comparison"]["p"] < 0.05).mean()


def test_summed_counts_are_tested_as_by_edger_and_limma(run_r):
    designs = {"apart": APART, "paired": PAIRED}
    starts = {name: np.cumsum([0, *(size for *_, size in design[:-1])]) for name, design in designs.items()}
    sums = {name: np.add.reduceat(cells(design)[0], starts[name], axis=1) for name, design in designs.items()}
    for name, expected in run_r(AGAINST_R, sums, ["edgeR", "limma"]).items():
        found = compared(*cells(designs[name])).tables["comparison"]
        assert_allclose(found[["log_fold_change", "t", "p"]], expected, rtol=1e-6, atol=1e-9)


def test_differences_between_donors_do_not_pass_for_those_of_the_groups():
    pooled, by_cell = compared(*cells(APART)), compared(*cells(APART), find_replicate=False)
    assert false_share(pooled) < 0.08 < 0.2 < false_share(by_cell)
    assert ("(4 pools)" in Page(pooled).text, "too small" in Page(pooled).text) == (True, False)
    assert "p-values are too small" in Page(by_cell).text
    assert 'each "donor" in each group were pooled by summing' in methods_of(pooled.recipe, pooled.summary).paragraph


def test_a_group_of_few_cells_does_not_look_lower():
    design = [(donor, "ab"[donor % 2], (10, 100)[donor % 2]) for donor in range(20)]
    assert false_share(compared(*cells(design))) < 0.08


@pytest.mark.parametrize(
    ("design", "name", "options", "found"),
    [
        (APART, "orig.ident", {}, ("orig.ident", None)),
        (PAIRED, "Patient ID", {}, ("Patient ID", "Patient ID")),
        (PAIRED, "donor", {"test": "welch"}, ("donor", None)),
        (APART, "tube", {"block": "tube"}, ("tube", None)),
        (APART, "tube", {"replicate": "tube"}, ("tube", None)),
        (APART, "tube", {}, (None, None)),
        (APART[:2], "donor", {}, (None, None)),
    ],
)
def test_the_donors_and_their_pairing_are_found_and_the_recipe_repeats_them(design, name, options, found):
    values, sheet = cells(design, 50)
    sheet[name] = sheet.pop("donor")
    result = compared(values, sheet, **options)
    assert (result.recipe.compare.replicate, result.recipe.compare.block) == found
    again = compared(values, sheet, **result.recipe.compare.model_dump())
    pd.testing.assert_frame_equal(again.tables["comparison"], result.tables["comparison"])


def test_a_batch_is_a_block_of_the_pools_unless_all_are_spread_over_it():
    values, sheet = cells(APART, 50)
    nested, spread = sheet["donor"] < "d4", np.arange(values.shape[1]) % 2
    plain, *blocked = (
        compared(values, sheet | {"lane": lanes}, block=block).tables["comparison"]["t"]
        for lanes, block in ((spread, None), (spread, "lane"), (nested, "lane"))
    )
    assert [np.allclose(it, plain) for it in blocked] == [True, False]


def test_a_batch_that_one_group_mostly_lies_in_does_not_pass_for_a_difference():
    values, sheet = cells(APART)
    random = np.random.default_rng(0)
    in_first_lane = random.random(values.shape[1]) < np.where(sheet["state"] == "a", 0.85, 0.15)
    values = random.poisson(values * np.where(in_first_lane, random.lognormal(0, 0.8, (len(values), 1)), 1))
    blocked, plain = (compared(values, sheet | {"lane": in_first_lane}, block=block) for block in ("lane", None))
    assert false_share(blocked) < 0.1 < 0.25 < false_share(plain)


def test_donors_that_cannot_be_paired_leave_the_block_to_the_removed_batch():
    values, sheet = cells(APART, 50)
    recipe = {"normalize": {"unit": "cp10k", "log2": True, "remove_batch": "lane"}}
    assert (
        compared(values, sheet | {"lane": sheet["donor"] < "d4"}, recipe, block="donor").recipe.compare.block == "lane"
    )


def test_a_block_that_sets_every_pool_apart_is_dropped_with_a_note():
    values, sheet = cells(APART, 50)
    result = compared(values, sheet | {"lane": sheet["donor"]}, block="lane")
    assert (result.recipe.compare.block, 'its own "lane"' in notes(result)) == (None, True)


def test_cells_with_no_donor_or_in_a_tiny_pool_are_left_out():
    values, sheet = cells([*APART, (8, "a", 3)], 50)
    result = compared(values, sheet | {"donor": [None, *sheet["donor"][1:]]})
    assert (result.summary["compare"]["sizes"], "under 10: 4 cells" in notes(result)) == ([4, 4], True)


def test_logged_values_are_averaged():
    values, sheet = cells(APART, 50)
    logs = np.log2(values + 1.5)
    result = compared(logs, sheet, {"read": {"kind": "logged"}, "normalize": {}}, replicate="donor", test="student")
    means = pd.DataFrame(logs.T).groupby(sheet["donor"]).mean()
    assert_allclose(result.tables["comparison"]["p"], ttest_ind(means[::2], means[1::2]).pvalue)


def test_only_the_significant_of_the_tested_genes_are_kept():
    values, sheet = cells(APART)
    values[-20:] += 9 * (values[-20:] + 1) * (sheet["state"] == "a")
    result = compared(values, sheet, {"cluster": {"method": "kmeans", "k": 1}}, significant_only=True)
    assert {f"g{row}" for row in range(380, 400)} <= set(result.tables["clusters"].index)
    assert len(result.tables["clusters"]) < 30


def test_a_named_column_that_leaves_no_replicates_is_refused():
    with pytest.raises(InputError, match="have 1 and 1 replicates"):
        compared(*cells(APART[:2], 50), replicate="donor")
