import json

import numpy as np
import polars as pl
import pytest
from scipy import stats
from sklearn import metrics

from analytics.evaluate.measures import class_measures, confusion_measures, number_measures, rarer_class
from analytics.evaluate.target import is_number
from analytics.figures.blocks import Section, Text
from analytics.figures.catalogue import chart_in, keep_sections
from analytics.figures.stored import Views, for_the_page
from analytics.sections.measures import class_blocks, number_blocks


def predictions(classes, size, seed=0, decimals=1):
    random = np.random.default_rng(seed)
    actual = random.integers(classes, size=size)
    scores = (random.normal(size=(size, classes)) + 1.2 * np.eye(classes)[actual]).round(decimals)
    return actual, scores.argmax(axis=1), list("abcde"[:classes]), scores


@pytest.mark.parametrize(("classes", "size", "decimals"), [(2, 40, 1), (4, 200, 1), (3, 5000, 8)])
def test_class_measures_are_those_of_scikit_learn(classes, size, decimals):
    actual, predicted, names, scores = predictions(classes, size, decimals=decimals)
    found = class_measures(actual, predicted, names, 1, scores).summary()
    assert found["confusion"] == metrics.confusion_matrix(actual, predicted).tolist()
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(actual, predicted))
    assert found["mcc"] == pytest.approx(metrics.matthews_corrcoef(actual, predicted))
    assert found["baseline"]["accuracy"] == pytest.approx(np.bincount(actual).max() / size)
    for code, measures in [(1, found), *enumerate(found.get("per_class", {}).values())]:
        truth, called = actual == code, predicted == code
        expected = {
            "sensitivity": metrics.recall_score(truth, called),
            "specificity": metrics.recall_score(~truth, ~called),
            "ppv": metrics.precision_score(truth, called),
            "npv": metrics.precision_score(~truth, ~called),
            "auc": metrics.roc_auc_score(truth, scores[:, code]),
        }
        assert {key: measures[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("tp", "fn"), [(10, 0), (2, 1), (700, 300)])
def test_a_proportion_has_jeffreys_interval_from_rows_and_from_cells(tp, fn):
    cells = np.array([[tp, fn], [5, 20]])
    actual, predicted = np.divmod(np.repeat(np.arange(4), cells.ravel()), 2)
    expected = stats.beta(tp + 0.5, fn + 0.5).interval(0.95)
    for found in (class_measures(actual, predicted, ["a", "b"], 0, None), confusion_measures(cells, ["a", "b"], 0)):
        assert found.summary()["intervals"]["sensitivity"] == pytest.approx(expected, abs=0.03 if tp < 99 else 0.006)


def test_a_small_sample_without_a_mistake_claims_no_certainty_however_often_it_is_repeated():
    actual = np.arange(10) % 2
    once = class_measures(actual, actual, ["a", "b"], 1, np.eye(2)[actual]).summary()["intervals"]
    assert all(0.2 < low < 0.85 and high == 1 for low, high in once.values())
    units = np.tile(np.arange(10), 50)
    often = class_measures(actual[units], actual[units], ["a", "b"], 1, np.eye(2)[actual[units]], units=7 * units)
    assert np.allclose(list(often.summary()["intervals"].values()), list(once.values()))


@pytest.mark.parametrize("size", [300, 3000])
def test_intervals_agree_with_the_plain_bootstrap(size):
    actual, predicted, names, scores = predictions(2, size, decimals=8)
    found = class_measures(actual, predicted, names, 1, scores).summary()["intervals"]
    found |= number_measures(scores[:, 1], noisy := scores[:, 1] + scores[:, 0] / 2).summary()["intervals"]
    drawn = []
    for rows in np.random.default_rng(1).integers(size, size=(400, size)):
        truth, errors = actual[rows] == 1, (noisy - scores[:, 1])[rows]
        ranks = stats.rankdata(scores[rows, 1])
        auc = (ranks[truth].mean() - (truth.sum() + 1) / 2) / (~truth).sum()
        drawn.append([auc, np.corrcoef(truth, predicted[rows])[0, 1], 1 - (errors**2).mean() / scores[rows, 1].var()])
    for key, (low, high) in zip(["auc", "mcc", "r2"], np.quantile(drawn, [0.025, 0.975], axis=0).T, strict=True):
        assert found[key] == pytest.approx([low, high], abs=0.15 * (high - low)), key


def test_an_empty_margin_gives_an_mcc_of_zero_and_no_ppv():
    found = class_measures(np.array([0, 1, 1]), np.array([1, 1, 1]), ["yes", "no", "absent"], 0, np.ones((3, 3)))
    summary = json.loads(json.dumps(found.summary(), allow_nan=False))
    assert (summary["mcc"], summary["ppv"], summary["intervals"]["ppv"], summary["auc"]) == (0, None, None, 0.5)
    assert summary["per_class"]["absent"]["auc"] is None
    assert "no better than that guess" in " ".join(it.text for it in class_blocks(found) if isinstance(it, Text))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e200, 0), (1, 1e8)])
def test_number_measures_are_those_of_scikit_learn_at_any_scale(scale, shift):
    actual, noise = np.random.default_rng(0).normal(size=(2, 30))
    predicted = 0.8 * actual + noise / 2 + 0.3
    found = number_measures(actual * scale + shift, predicted * scale + shift).summary()
    expected = [
        stats.pearsonr(actual, predicted)[0],
        metrics.r2_score(actual, predicted),
        metrics.root_mean_squared_error(actual, predicted) * scale,
        metrics.mean_absolute_error(actual, predicted) * scale,
    ]
    assert [found[key] for key in ("r", "r2", "rmse", "mae")] == pytest.approx(expected)


@pytest.mark.parametrize("repeats", [1, 3])
def test_the_intervals_of_ten_numbers_hold_the_truth_about_95_times_in_100(repeats):
    truth = {"r": 0.8**0.5, "r2": 0.8, "rmse": 0.5, "mae": 0.5 * np.sqrt(2 / np.pi)}
    units, held = np.tile(np.arange(10), repeats), []
    for predicted, noise in np.random.default_rng(0).normal(size=(400, 2, 10))[..., units]:
        found = number_measures(predicted + noise / 2, predicted, units=units).estimates
        held.append([found[name].low < value < found[name].high for name, value in truth.items()])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 4, abs=0.04)


@pytest.mark.parametrize(("actual", "predicted"), [([1], [2]), ([1, 2, 3, 4], [2, 2, 5, 3]), (range(9), range(9))])
def test_too_few_numbers_or_no_errors_give_no_interval(actual, predicted):
    measures = number_measures(np.array(actual, dtype=float), np.array(predicted, dtype=float))
    assert set(measures.summary()["intervals"].values()) == {None}
    assert any("needs at least 5" in it.text for it in number_blocks(measures, held_out=False) if isinstance(it, Text))


def test_held_out_numbers_are_named_q2_and_rmsecv():
    measures = number_measures(np.arange(9.0), np.arange(9.0)[::-1])
    finding, caution = number_blocks(measures, held_out=True)[:2]
    assert "Q² is −3.000" in finding.text
    assert "RMSECV" in finding.text
    assert "no better" in caution.text
    assert "R² is" in number_blocks(measures, held_out=False)[0].text


@pytest.mark.parametrize("size", [60, 4000])
def test_the_slider_counts_what_each_threshold_would_call(tmp_path, size):
    actual, predicted, names, scores = predictions(3, size, decimals=2)
    keep_sections(
        views := Views(tmp_path), [Section("", "", class_blocks(class_measures(actual, predicted, names, 2, scores)))]
    )
    assert chart_in(views, "roc", {}).controls[0].chosen == "c"
    slider = chart_in(views, "roc", {"class": "a"}).controls[1]
    assert slider.slider
    assert len(slider.options) <= 301
    for threshold in slider.options[::9]:
        chart = chart_in(views, "roc", {"class": "a", "threshold": threshold})
        tn, fp, fn, tp = metrics.confusion_matrix(actual == 0, scores[:, 0] >= float(threshold)).ravel()
        assert f"TP {tp:,}, FP {fp:,}, FN {fn:,}, TN {tn:,}" in chart.caption
        point = json.loads(for_the_page(chart))["panels"][0]["marks"][-1]
        assert point["x"] + point["y"] == pytest.approx([fp / (fp + tn), tp / (tp + fn)], abs=1e-3)


def test_a_target_is_a_number_unless_it_is_text_or_has_two_values():
    columns = [["1", "2.5", None, "3"], ["0", "1", "1", "NA"], ["1", "2", "3", "many"]]
    assert [is_number(pl.Series(cells)) for cells in columns] == [True, False, False]


def test_the_rarer_class_is_one_that_occurs_and_the_last_among_equals():
    assert rarer_class(np.array([0, 1, 1]), ["a", "b", "c"]) == 0
    assert rarer_class(np.array([0, 1]), ["no", "yes"]) == 1
