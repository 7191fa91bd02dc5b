import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy.special import gammaln

from analytics import InputError, analyse
from analytics.explain.enrichment import enrichment_tests, upper_tails
from analytics.explain.false_discoveries import benjamini_hochberg
from tests.analytics.examples import blobs, frame, notes
from tests.support.page import Page

THREE = {"cluster": {"method": "kmeans", "k": 3}}
TABLE = frame(blobs((300, 200, 100))[0], symbol=[f"Sym{row}" for row in range(600)])


def sets_of(**members):
    return pd.DataFrame([(name, f"G{row}") for name, rows in members.items() for row in rows], columns=["set", "gene"])


def test_tails_are_phypers_from_certain_to_vanishing(run_r):
    rng = np.random.default_rng(0)
    cases = []
    for population, drawn in [(60_000, 9000), (600, 550), (500, 3), (500, 500)]:
        sizes = rng.integers(10, 501, 200)
        overlaps = rng.integers(np.maximum(1, sizes + drawn - population), np.minimum(sizes, drawn) + 1)
        found = upper_tails(overlaps, sizes, drawn, gammaln(np.arange(population + 1) + 1))
        cases.append(np.column_stack([overlaps - 1, sizes, population - sizes, np.full(200, drawn), found]))
    table = np.vstack(cases)
    expected = run_r("x <- tables$x; give(phyper(x[,1], x[,2], x[,3], x[,4], FALSE), 'p')", {"x": table})["p"]
    assert_allclose(table[:, -1], expected.ravel(), rtol=1e-8, atol=1e-300)


def test_adjustment_is_rs_with_ties_and_gaps(run_r):
    p = np.r_[np.random.default_rng(0).random(50).round(2) ** 3, 0, 1, np.nan]
    expected = run_r("give(p.adjust(tables$p[,1], 'BH'), 'q')", {"p": p[:, None]})["q"].ravel()
    assert_allclose(benjamini_hochberg(p), expected)
    assert len(benjamini_hochberg(np.array([]))) == 0


def test_the_background_is_the_clustered_genes_in_any_set(run_r):
    members = {"first": range(20, 60), "mixed": range(280, 520, 4), "last": range(540, 600)}
    untested = {"small": range(100, 109), "filtered": range(25), "absent": range(700, 750)}
    recipe = THREE | {"select": {"genes": [f"g{row}" for row in range(20, 600)]}}
    result = analyse(TABLE, recipe, gene_sets=sets_of(**members, **untested))
    rows = np.array(sorted({*range(100, 109), *(row for rows in members.values() for row in rows)}))
    labels = result.tables["clusters"]["cluster"].to_numpy()[rows - 20]
    expected = run_r(
        """for (k in 1:3) { s <- tables$sets; inside <- tables$labels[,1] == k; x <- colSums(s[inside,])
        p <- phyper(x - 1, colSums(s), nrow(s) - colSums(s), sum(inside), FALSE)
        give(cbind(x, colSums(s), p, p.adjust(p, "BH")), k) }""",
        {"sets": np.column_stack([np.isin(rows, it) for it in members.values()]), "labels": labels[:, None]},
    )
    found = result.tables["enrichment"].set_index("set", append=True)
    assert list(found.index) == [(1, "first"), (1, "mixed"), (2, "mixed"), (3, "last"), (3, "mixed")]
    for (cluster, name), row in found.iterrows():
        assert_allclose(row.iloc[:4].astype(float), expected[str(cluster)][list(members).index(name)])
    assert found.loc[(1, "mixed"), "genes"] == "g280,g284,g288,g292,g296"
    assert "Of the 239 IDs in the gene sets, 189 matched" in notes(result)


def test_unassigned_genes_are_background_but_no_cluster():
    pairs = pl.DataFrame({"set": [0, 0], "row": [0, 1]})
    tests = enrichment_tests(pairs, np.ones(4, dtype=bool), np.array([1, 0, 0, 0]))
    assert tests.select("cluster", "p").rows() == [(1, pytest.approx(0.5))]


def test_the_page_names_the_sets_and_their_genes_by_symbol():
    page = Page(
        analyse(TABLE, THREE, gene_sets=sets_of(milk_fat=range(500, 520), even=range(0, 600, 5), all=range(600)))
    )
    assert (
        '1 of the 3 clusters is rich in at least one gene set (adjusted p below 0.05). The clearest is "milk'
        in page.text
    )
    [(name, overlap, _, _, genes)] = page.rows("Gene sets of cluster 3")
    assert (name, overlap, genes[:14]) == ("milk fat", "20 of 20", "Sym500, Sym501")
    assert page.as_sent()["enrichment"]["panels"][0]["y"]["names"] == ["milk fat"]


def test_chance_is_called_chance():
    page = Page(analyse(TABLE, THREE, gene_sets=sets_of(even=range(0, 600, 5), odd=range(1, 600, 5))))
    assert "No cluster has more genes of any set than chance" in page.text
    assert page.as_sent()["enrichment"]


def test_few_matches_show_an_id_from_each_side():
    result = analyse(TABLE, THREE, gene_sets=sets_of(other=range(597, 700)))
    assert result.tables["enrichment"].empty
    for text in (notes(result), Page(result).text):
        assert 'the gene sets have IDs like "G600", and the table like "g0"' in text
        assert "No gene set was tested" in text


def test_a_gene_with_several_rows_counts_once_by_its_highest():
    table = TABLE.assign(symbol=[f"G{1000 + row // 3}" for row in range(600)])
    result = analyse(table, THREE, gene_sets=sets_of(a=range(1000, 1020), b=range(1100, 1130)))
    highest = TABLE.drop(columns="symbol").mean(axis=1).groupby(table["symbol"]).idxmax()
    assert result.tables["enrichment"].loc[1, ["set_size", "genes"]].tolist() == [20, ",".join(highest[:20])]
    assert result.summary["enrichment"]["background"] == 50
    assert "leaves out 100 rows" in notes(result)


@pytest.mark.parametrize(
    ("recipe", "rows", "message"),
    [
        ({}, range(20), r"\(cluster\)"),
        (THREE | {"objects": "samples"}, range(20), r"\(objects\)"),
        (THREE, [900, 901], "None"),
    ],
)
def test_refusals_come_before_the_clustering(recipe, rows, message):
    stages = []
    with pytest.raises(InputError, match=message):
        analyse(TABLE, recipe, gene_sets=sets_of(a=rows), on_progress=lambda stage, _: stages.append(stage))
    assert not any("Clustering" in stage for stage in stages)
