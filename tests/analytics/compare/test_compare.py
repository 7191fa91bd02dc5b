import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import analytics
from analytics import InputError
from tests.analytics.examples import cloud, counts, frame, notes, run_with_sheet
from tests.support.page import Page

SHEET = {"drug": list("ababababcc"), "pair": list("1122334455")}
A_MINUS_B = {"by": "drug", "groups": ["a", "b"]}
COLUMNS = ["log_fold_change", "t", "p", "adjusted_p"]
AGAINST_R = """
a <- rep(c(1, 0), 4); pair <- factor(rep(1:4, each = 2))
for (name in names(tables)) {
    y <- tables[[name]][, 1:8, drop = FALSE]
    for (block in c("none", "pair")) {
        design <- if (block == "none") model.matrix(~a) else model.matrix(~pair + a)
        fit <- suppressWarnings(limma::eBayes(limma::lmFit(y, design), trend = TRUE))
        p <- fit$p.value[, "a"]
        give(cbind(fit$coefficients[, "a"], fit$t[, "a"], p, p.adjust(p, "BH")), name, "moderated", block)
    }
    for (test in c("welch", "student")) {
        one <- function(row) tryCatch(unlist(t.test(row[a == 1], row[a == 0], var.equal = test == "student")[c(1, 3)]),
                                      error = function(e) c(NA, NA))
        found <- t(apply(y, 1, one))
        give(cbind(found, p.adjust(found[, 2], "BH")), name, test, "none")
    }
}
"""


def experiment(genes, seed=0):
    random = np.random.default_rng(seed)
    levels = random.normal(6, 2, (genes, 1))
    values = levels + cloud(genes, 10, seed=seed + 1) * random.lognormal(-levels / 8, 0.5)
    values[: genes // 5, 0:8:2] += 3
    return values


def with_gaps(values):
    gaps = np.random.default_rng(2).random(values.shape) < 0.25
    gaps[:, :2] = False
    gaps[1, 0:8:2] = True
    return np.where(gaps, np.nan, values)


TABLES = {
    "ordinary": experiment(300),
    "gaps": with_gaps(experiment(300)),
    "constant": np.vstack([np.zeros((40, 10)), experiment(300).round()]),
    "alike": cloud(1, 10, seed=3) + np.arange(200)[:, None],
    **{f"few{genes}": experiment(genes) for genes in (1, 2, 4, 12)},
}


@pytest.fixture(scope="module")
def from_r(run_r):
    return run_r(AGAINST_R, TABLES, ["limma"])


def compared(values, sheet=SHEET, recipe=None, **options):
    return run_with_sheet(values, sheet, compare=A_MINUS_B | options, **(recipe or {}))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("block", [None, "pair"])
def test_the_moderated_test_is_limmas(from_r, name, block):
    found = compared(TABLES[name], block=block).tables["comparison"][COLUMNS]
    assert_allclose(found, from_r[f"{name} moderated {block or 'none'}"], rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("name", ["ordinary", "gaps", "constant"])
@pytest.mark.parametrize("test", ["welch", "student"])
def test_the_plain_tests_are_rs(from_r, name, test):
    found = compared(TABLES[name], test=test).tables["comparison"][COLUMNS[1:]]
    assert_allclose(found, from_r[f"{name} {test} none"], rtol=1e-6, atol=1e-9)


def test_a_removed_batch_becomes_the_block_and_is_not_removed_twice():
    removed = compared(TABLES["ordinary"], recipe={"normalize": {"remove_batch": "pair"}})
    assert removed.recipe.compare.block == "pair"
    pd.testing.assert_frame_equal(
        removed.tables["comparison"], compared(TABLES["ordinary"], block="pair").tables["comparison"]
    )


@pytest.mark.parametrize(
    ("options", "recipe", "words"),
    [
        ({"test": "welch", "block": "pair"}, {}, "Use the moderated test"),
        ({"test": "student"}, {"normalize": {"remove_batch": "pair"}}, "Use the moderated test"),
        ({"groups": ["a", "x"]}, {}, r'"x" \(compare.groups\). "drug" has "a", "b" and "c"'),
        ({"groups": ["a", "A"]}, {}, "two different groups"),
        ({"groups": ["a", "c"], "block": "pair"}, {}, "holds both groups"),
        ({"by": "pair", "groups": [1, 2], "block": "drug"}, {"select": {"min_value": 1e9}}, "No gene is left"),
        ({"by": "cluster"}, {}, "differ by construction"),
        ({}, {"read": {"kind": "abundance"}}, r"normalize\.log2"),
        ({}, {"read": {"kind": "counts"}, "normalize": {"log2": True}}, r"normalize\.depth"),
    ],
)
def test_a_comparison_that_would_mislead_is_refused(options, recipe, words):
    with pytest.raises(InputError, match=words):
        compared(counts(30, 10), recipe=recipe, **options)


def test_one_sample_a_group_is_refused():
    with pytest.raises(InputError, match="Add replicates"):
        compared(cloud(30, 3), {"drug": list("abc")})


def test_a_results_own_clusters_get_no_p_values():
    table, logged = frame(experiment(50)), {"read": {"kind": "logged"}}
    clusters = analytics.analyse(table, logged | {"objects": "samples", "cluster": {"method": "kmeans", "k": 2}})
    with pytest.raises(InputError, match="differ by construction"):
        analytics.analyse(
            table, logged | {"compare": {"by": "cluster", "groups": [1, 2]}}, samples=clusters.tables["clusters"]
        )


def test_the_significant_genes_are_clustered_with_a_warning():
    result = compared(TABLES["ordinary"], recipe={"cluster": {"method": "kmeans", "k": 2}}, significant_only=True)
    comparison = result.tables["comparison"]
    assert result.tables["clusters"].index.tolist() == comparison.index[comparison["adjusted_p"] < 0.05].tolist()
    assert "separate by construction" in notes(result)
    assert "separate by construction" in Page(result).text


def test_the_page_says_which_way_is_up_and_its_table_can_be_searched():
    result = compared(TABLES["ordinary"], groups=["b", "a"])
    page, table = Page(result), result.tables["comparison"]
    assert 'A positive log2 fold change is higher in "b"' in page.text
    lower = next(mark for mark in page.marks("volcano") if mark.name == "Higher in a")
    assert len(lower.x) == result.summary["compare"]["lower"] > 50
    assert page.rows("The comparison, gene by gene")[0][0] == table["p"].idxmin()
    long_table = page.views.load("table_comparison")
    rows, caption = long_table.search(" G12")
    assert (rows[0][:2], caption) == (["g12", f"{table.loc['g12', 'log_fold_change']:.2f}"], "11 genes.")
    assert long_table.search(order="up")[0][0][0] == table["log_fold_change"].idxmax()
