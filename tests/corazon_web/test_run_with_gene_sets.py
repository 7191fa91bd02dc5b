import pandas as pd
from typer.testing import CliRunner

from corazon_web.cli import app
from tests.analytics.examples import counts, frame


def test_gene_sets_turn_enrichment_on(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame(counts()).to_csv("counts.tsv", sep="\t")
    pd.DataFrame({"gene": [f"g{row}" for row in range(40)], "set": ["a", "b"] * 20}).to_csv("sets.csv", index=False)
    done = CliRunner().invoke(app, ["run", "counts.tsv", "--gene-sets", "sets.csv", "--out", "out"])
    assert 'enrichment in the gene sets "sets.csv".' in done.output
    assert "Of the 40 IDs in the gene sets, 40 matched" in done.output
    assert set(pd.read_table("out/enrichment.tsv")["set"]) == {"a", "b"}
