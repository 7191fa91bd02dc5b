import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import analytics
from analytics import InputError
from analytics.normalize.new_samples import normalized_like
from tests.analytics.examples import counts, frame, notes, run
from tests.support.page import Page

LABELS = np.resize(["a", "b"], 24)
RECIPE = {"preset": "recommended", "cluster": None, "evaluate": {"target": "y", "top_features": 10}}


@pytest.fixture
def tables():
    values = counts(200, 24)
    values[:12, LABELS == "b"] *= 30
    whole = frame(values)
    return whole.iloc[:, :16], whole.iloc[:, 16:]


def labelled(first, second, recipe=RECIPE):
    sheet = pd.DataFrame({"y": LABELS[:16]}, index=first.columns)
    return analytics.analyse(first, recipe, samples=sheet, to_label=second)


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize(
    "steps",
    [
        {"depth": "tmm", "unit": "cpm", "log2": True},
        {"depth": "mrn"},
        {"depth": "mrn", "unit": "fpkm"},
        {"unit": "tpm"},
        {"unit": "cpm", "floor": 900, "log2": True, "quantile": True},
    ],
)
def test_a_sample_of_the_first_table_is_prepared_alone_as_it_was_among_the_others(steps, sparse):
    values = counts(120, 6)
    if sparse:
        values[np.arange(120), np.arange(120) % 6] = 0
    analysis = run(frame(values, Length=np.arange(120) * 10 + 500), normalize=steps)._analysis
    raw = analysis.normalized.raw
    alone = replace(raw, values=raw.values[:, [2]], samples=raw.samples[[2]])
    again = normalized_like(alone, np.zeros(120, dtype=bool), analysis.normalized, analysis.recipe.normalize)
    assert_allclose(again[:, 0], analysis.normalized.table.values[:, 2], rtol=1e-9)


@pytest.mark.parametrize("steps", [{"depth": "tmm"}, {"depth": "mrn"}, {"unit": "cpm"}, {"quantile": True}])
def test_lacking_the_highest_genes_does_not_inflate_the_others(steps):
    analysis = run(counts(1500, 6), normalize=steps)._analysis
    raw, expected = analysis.normalized.raw, analysis.normalized.table.values
    absent = raw.values.mean(axis=1) > np.quantile(raw.values.mean(axis=1), 0.8)
    lacking = replace(raw, values=np.where(absent[:, None], np.nan, raw.values))
    again = normalized_like(lacking, absent, analysis.normalized, analysis.recipe.normalize)
    assert np.isnan(again[absent]).all()
    assert_allclose(again[~absent].sum(axis=0), expected[~absent].sum(axis=0), rtol=0.15)


def test_a_second_table_is_labelled_by_id_whatever_its_order_depth_and_company(tables):
    first, second = tables
    result = labelled(first, second)
    assert result.tables["labelled"]["predicted"].tolist() == LABELS[16:].tolist()
    assert result.tables["predictions"].equals(labelled(first, None).tables["predictions"])
    other = pd.concat([second.iloc[::-1, [3]] * 7, pd.DataFrame({"s19": [50.0]}, index=["unheard_of"])])
    alone = labelled(first, other).tables["labelled"]
    assert alone["score"].item() == pytest.approx(result.tables["labelled"]["score"]["s19"], abs=0.02)
    assert [row[:2] for row in Page(result).rows("The second table’s labels")][:2] == [["s16", "a"], ["s17", "b"]]


def test_missing_genes_are_reported(tables):
    first, second = tables
    best = labelled(first, None).tables["predictor_features"].index[0]
    result = labelled(first, second.drop([best, "g150"]))
    assert result.tables["missing_genes"]["in_model"].to_dict() == {best: "yes", "g150": "no"}
    assert f'uses 1 of them, and gave each its training mean: "{best}"' in notes(result)
    assert "lacks 1 of the model’s 10 features" in Page(result).text


def test_values_of_another_kind_are_pointed_out(tables):
    first, second = tables
    recipe = {"read": {"kind": "logged"}, "objects": "samples", "evaluate": {"target": "y"}}
    assert "far outside" in notes(labelled(np.log2(first + 1), second, recipe))
    assert "far outside" not in notes(labelled(np.log2(first + 1), np.log2(second + 1), recipe))


def test_what_cannot_be_labelled_is_refused(tables, tmp_path):
    first, second = tables
    with pytest.raises(InputError, match="shares no ID"):
        labelled(first, second.rename(index="other_{}".format))
    with pytest.raises(InputError, match=r"evaluate\.target"):
        labelled(first, second, {})
    with pytest.raises(InputError, match=r"The table to label.*negative"):
        labelled(first, -second)
    (file := tmp_path / "model.pkl").write_bytes(pickle.dumps(second))
    with pytest.raises(InputError, match=r'The table to label ".*model\.pkl"'):
        labelled(first, file)
