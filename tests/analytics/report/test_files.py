import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import analytics
from tests.analytics.examples import blobs, counts, frame, run

TWO_CLUSTERS = {"method": "hierarchical", "k": 2}


def read(path):
    return pd.read_csv(path, sep="\t", index_col=0, converters={0: str})


def summary_in(folder):
    return json.loads((folder / "summary.json").read_bytes())


def test_files_have_their_public_columns_and_every_gene_in_input_order(tmp_path):
    table = frame(counts(), symbol=[f"Sym{row}" for row in range(60)]).iloc[::-1]
    run(table, preset="recommended", select={"top_variable": 30}).write(tmp_path)
    files = {file.stem: read(file) for file in tmp_path.glob("*.tsv")}
    assert {name: list(file) for name, file in files.items()} == {
        "normalized": [f"s{column}" for column in range(6)],
        "unscaled": [f"s{column}" for column in range(6)],
        "factors": ["library_size", "size_factor"],
        "excluded": ["reason"],
        "clusters": ["cluster", "silhouette", "symbol"],
        "tree": ["left", "right", "height", "size"],
        "pca": ["dim1", "dim2"],
        "pca_loadings": ["dim1", "dim2"],
    }
    assert list(files["normalized"].index) == list(table.index)
    assert list(files["clusters"].index) == list(table.index.drop(files["excluded"].index))
    assert sorted(summary_in(tmp_path)["files"]) == sorted(file.name for file in tmp_path.iterdir())


def test_the_summary_describes_the_table_and_its_clusters():
    points, groups = blobs()
    summary = run(np.vstack([points, [np.nan, np.nan, 1]]), cluster={"method": "kmeans", "k": 3}).summary
    assert summary["table"] == {"kind": "logged", "cells": False, "genes": 61, "samples": 3, "missing": 2}
    assert summary["analysed"] == {"genes": 60, "samples": 3}
    assert (summary["cluster"]["k"], summary["cluster"]["sizes"]) == (3, [30, 20, 10])
    squares = (points - pd.DataFrame(points).groupby(groups).transform("mean").to_numpy()) ** 2
    assert summary["cluster"]["inertia"] == pytest.approx(squares.sum())


def test_pandas_and_r_read_back_awkward_names_and_every_digit(tmp_path, run_r):
    names = ["007", "5'UTR", 'say "a"', "#1 b", "β-actin"]
    values = np.array([[1 / 3, np.nan], [1e-300, 1e300], [-2, 0], [123456789.125, 1], [5, 6]])
    run(frame(values).set_axis(names)).write(tmp_path)
    path = tmp_path / "normalized.tsv"
    assert list(read(path).index) == names
    assert_allclose(read(path), values, rtol=1e-12)
    in_r = run_r(f"""
        x <- read.delim({json.dumps(str(path))}, encoding = "UTF-8")
        give(as.matrix(x[-1]), "values")
        give(utf8ToInt(paste(x[[1]], collapse = "|")), "names")
    """)
    assert "".join(chr(int(code)) for code in in_r["names"][:, 0]) == "|".join(names)
    assert_allclose(in_r["values"], values, rtol=1e-12)


def test_the_written_recipe_gives_the_same_files_again(tmp_path):
    first, again = tmp_path / "first", tmp_path / "again"
    run(counts(), preset="recommended", cluster={"method": "kmeans", "restarts": 1}, seed=7).write(first)
    run(counts(), **json.loads((first / "recipe.json").read_bytes())).write(again)
    # These two tell what was guessed, and the second run has nothing to guess.
    for name in set(summary_in(first)["files"]) - {"summary.json", "report.html"}:
        assert (again / name).read_bytes() == (first / name).read_bytes()


def test_formulas_are_guarded_in_the_files_and_restored_on_upload(tmp_path):
    names = ["=1+1", "@a", "-x", "-1.5"]
    table = frame(counts(4, 3), symbol=["+b", "c", "d", "e"]).set_axis(names).rename(columns={"s0": "=s"})
    run(table, cluster=TWO_CLUSTERS).write(tmp_path)
    clusters = read(tmp_path / "clusters.tsv")
    assert list(clusters.index) == ["'=1+1", "'@a", "'-x", "-1.5"]
    assert clusters["symbol"].iloc[0] == "'+b"
    assert read(tmp_path / "normalized.tsv").columns[0] == read(tmp_path / "factors.tsv").index[0] == "'=s"
    assert "apostrophe" in " ".join(summary_in(tmp_path)["notes"])
    restored = analytics.analyse(tmp_path / "normalized.tsv", {}).tables["normalized"]
    assert (list(restored.index), restored.columns[0]) == (names, "=s")


@pytest.mark.parametrize(
    "table",
    [
        *(frame(counts(4, 3)).rename_axis(name) for name in ("cluster", "reason", "dim1", "*")),
        *(frame(counts(4, 3), **{name: list("abcd")}) for name in ("cluster", "silhouette", "*")),
        *(frame(counts(4, 3)).rename(columns={"s1": name}) for name in ("dim1", "*", "^s.*$")),
    ],
)
def test_headings_that_clash_with_ours_or_look_like_patterns_do_no_harm(tmp_path, table):
    run(table, select={"genes": ["g0", "g1", "g2"]}, cluster=TWO_CLUSTERS, reduce=[{"method": "pca"}]).write(tmp_path)
    assert set(read(tmp_path / "clusters.tsv")["cluster"]) == {1, 2}
    assert list(read(tmp_path / "normalized.tsv")) == list(table)[-3:]
