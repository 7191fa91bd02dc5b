import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from analytics import InputError, pipeline
from analytics.evaluate.chance import shuffled
from analytics.evaluate.jackknife import jackknife_of_accuracy
from analytics.evaluate.preparation import prepared
from analytics.evaluate.problem import problem_of
from analytics.evaluate.splits import splits_for
from analytics.evaluate.target import Target
from analytics.journal import Journal
from analytics.read.inputs import Inputs
from analytics.recipe import parse_recipe
from analytics.recipe.evaluate import SCHEMES, Evaluate
from tests.analytics.examples import cloud, counts, frame, notes, run, run_with_sheet
from tests.support.page import Page


def planted(classes="ab", samples=30, genes=60, effect=1.2):
    labels = np.resize(list(classes), samples)
    values = cloud(genes, samples)
    for number, name in enumerate(sorted(set(classes))):
        values[4 * number : 4 * number + 4, labels == name] += effect
    return values, labels


def evaluated(values, labels, sheet=None, recipe=None, **options):
    recipe = {"objects": "samples", "evaluate": {"target": "y"} | options} | (recipe or {})
    return run_with_sheet(values, {"y": labels} | (sheet or {}), **recipe)


def by_sklearn(result, values, labels, *steps, method="predict"):
    folds = PredefinedSplit(result.tables["predictions"]["fold"])
    return cross_val_predict(make_pipeline(*steps), values.T, labels, cv=folds, method=method)


@pytest.mark.parametrize("classes", ["aab", "abc"])
@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({"model": "svm"}, OneVsRestClassifier(SVC(kernel="linear"))),
        ({"model": "linear", "cost": 0.5}, OneVsRestClassifier(LogisticRegression(alpha=2))),
        ({"model": "knn"}, KNeighborsClassifier(5)),
        ({"model": "knn", "neighbors": 1}, KNeighborsClassifier(1)),
    ],
)
def test_predictions_are_those_of_a_scikit_learn_pipeline(classes, options, model):
    values, labels = planted(classes)
    result = evaluated(values, labels, recipe={"normalize": {"scale_genes": "standardize"}}, top_features=8, **options)
    expected = by_sklearn(result, values, labels, StandardScaler(), SelectKBest(f_classif, k=8), model)
    assert result.tables["predictions"]["predicted"].tolist() == expected.tolist()
    assert result.summary["evaluate"]["accuracy"] == pytest.approx(np.mean(expected == labels))


def test_a_tree_on_one_feature_is_scikit_learns_and_has_no_reliability():
    values, labels = planted()
    result = evaluated(values, labels, model="tree", max_depth=2, top_features=1)
    expected = by_sklearn(result, values, labels, SelectKBest(k=1), DecisionTreeClassifier(max_depth=2))
    assert result.tables["predictions"]["predicted"].tolist() == expected.tolist()
    assert result.tables["predictions"]["reliability"].isna().all()


def test_scores_and_reliability_follow_the_decision_values_on_principal_components():
    values, labels = planted("aab")
    values[20:40:3, 5] = np.nan
    result = evaluated(values, labels, space="pca", axes=3)
    steps = SimpleImputer(), PCA(3, svd_solver="full"), SVC(kernel="linear")
    decisions, table = (
        by_sklearn(result, values, labels, *steps, method="decision_function"),
        result.tables["predictions"],
    )
    assert list(table) == ["actual", "predicted", "fold", "score", "reliability"]
    assert_allclose(table["score"], decisions, atol=0.02)
    assert_allclose(table["reliability"], np.minimum(5, np.floor(5 * 2 * table["score"].abs() / 3) + 1))
    expected = (table["actual"] == table["predicted"]).groupby(table["reliability"]).mean().to_dict()
    levels = result.summary["evaluate"]["by_reliability"]
    assert {it["reliability"]: it["accuracy"] for it in levels if it["predictions"]} == pytest.approx(expected)


def test_test_samples_are_supplementary_rows_of_the_correspondence_analysis(run_r):
    values = counts(25, 12)
    recipe = {"read": {"kind": "counts"}, "normalize": {"log2": True, "scale_genes": "zscore"}}
    problem = problem_of(evaluated(values, list("ab" * 6), recipe=recipe, space="ca", axes=3)._analysis)
    train, test = np.arange(9), np.arange(9, 12)
    ours = np.vstack(prepared(problem.material, problem.recipe, train, test, problem.target.of(train))[:2])
    code = "m <- ca::ca(t(tables$x), suprow = 10:12); give(m$rowcoord[, 1:3] %*% diag(m$sv[1:3]) / m$sv[1], 'rows')"
    assert_allclose(np.abs(ours), np.abs(run_r(code, {"x": values}, ["ca"])["rows"]), atol=1e-7)


@pytest.mark.parametrize(("name", "model"), [("linear", Ridge()), ("knn", KNeighborsRegressor())])
def test_a_number_has_held_out_measures_beside_the_training_fit(name, model):
    values = cloud(30, 40)
    dose = (3 * values[0] - 2 * values[1] + values[2] ** 2).round(3)
    result = evaluated(values, dose, model=name, top_features=4)
    steps = SelectKBest(f_regression, k=4), model
    errors, found = by_sklearn(result, values, dose, *steps) - dose, result.summary["evaluate"]
    assert found["q2"] == pytest.approx(1 - np.mean(errors**2) / dose.var())
    assert (found["rmsecv"], found["mae"]) == pytest.approx((np.sqrt(np.mean(errors**2)), np.abs(errors).mean()))
    assert found["r2"] == pytest.approx(make_pipeline(*steps).fit(values.T, dose).score(values.T, dose))
    page = Page(result)
    assert "flatters" in page.text
    assert "predicted" in page.as_sent()


@pytest.mark.parametrize("model", ["svm", "tree", "auto"])
def test_the_unit_of_a_number_does_not_change_its_q2(model):
    values = cloud(6, 40)
    small, large = (evaluated(values, values[0] * unit, model=model, folds=2).summary["evaluate"] for unit in (1, 1024))
    assert small["q2"] > 0.7
    assert large["q2"] == pytest.approx(small["q2"], abs=0.01)


def test_a_number_may_have_decimal_commas_and_missing_cells():
    cells = ["0,5", "1,25", "NA", "3", "2,5", "7"]
    assert evaluated(cloud(4, 6), cells).tables["predictions"]["actual"].tolist() == [0.5, 1.25, 3, 2.5, 7]
    with pytest.raises(InputError, match="decimals or thousands"):
        evaluated(cloud(4, 4), ["1,200", "3", "4", "5"])


@pytest.mark.parametrize("scheme", SCHEMES)
def test_noise_scores_chance_with_feature_choice_and_batch_removal(scheme):
    accuracies = []
    for seed in range(12 if scheme == "threeway" else 4):
        labels = np.resize(["heads", "tails"], 40)
        # Uneven batches, where protecting the target would write it into the values.
        batches = np.where((labels == "heads") ^ (np.arange(40) < 6), "x", "y")
        values = cloud(600, 40, seed=seed)
        recipe = {
            "normalize": {"remove_batch": "batch", "keep_effect": "y", "scale_genes": "zscore"},
            "select": {"top_variable": 300},
            "seed": seed,
        }
        result = evaluated(values, labels, {"batch": batches}, recipe, scheme=scheme, top_features=20, repeats=10)
        accuracies.append(result.summary["evaluate"]["accuracy"])
    assert 0.35 < np.mean(accuracies) < 0.62
    assert "without protecting" in notes(result)


def test_a_prediction_does_not_depend_on_the_other_test_samples():
    values, labels = planted(samples=40)
    values += 5
    values[30:50:2, ::9] = np.nan
    sheet = {"batch": np.resize(list("xxyyz"), 40)}
    recipe = {
        "normalize": {"remove_batch": "batch", "scale_genes": "zscore", "scale_samples": "center"},
        "select": {"min_value": 6.5, "min_samples": 3, "top_variable": 30},
    }
    options = {"model": "auto", "scheme": "threeway", "top_features": 10, "space": "pca", "axes": 3}
    before = evaluated(values, labels, sheet, recipe, **options).tables["predictions"]
    others = [int(name[1:]) for name in before.index[1:]]
    values[:, others] = 5 + 30 * cloud(60, len(others), seed=5)
    after = evaluated(values, labels, sheet, recipe, **options).tables["predictions"]
    assert after["score"].iloc[0] == pytest.approx(before["score"].iloc[0], abs=1e-9)
    assert not np.allclose(after["score"], before["score"])


def test_batch_removal_learned_from_the_training_set_uncovers_a_signal():
    values, labels = planted(samples=40, genes=20, effect=3)
    sheet = {"batch": np.repeat(list("wxyz"), 10)}
    shifted = values + 40 * np.repeat(cloud(20, 4, seed=3), 10, axis=1)
    recipe = {"normalize": {"remove_batch": "batch"}}
    plain, moved = (evaluated(it, labels, sheet, recipe).tables["predictions"] for it in (values, shifted))
    assert_allclose(moved["score"], plain["score"], atol=0.01)
    assert "kept their batch effect" in notes(evaluated(shifted, labels, sheet, recipe, group="batch"))


def test_the_significant_genes_do_not_reach_the_predictor():
    values, labels = cloud(400, 24), np.resize(["a", "b"], 24)
    compare = {"by": "y", "groups": ["a", "b"], "significant_only": True}
    values[:2, labels == "a"] += 3
    limited = evaluated(values, labels, recipe={"compare": compare})
    assert limited.summary["analysed"]["genes"] < 10
    assert limited.tables["predictions"].equals(evaluated(values, labels).tables["predictions"])


@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_unit_is_on_both_sides_of_a_split(scheme):
    units = np.repeat(np.arange(20), np.resize([1, 2, 4], 20))
    target = Target((units % 4 == 0).astype(int), ["a", "b"])
    splits = splits_for(target, units, Evaluate(target="y", scheme=scheme, repeats=30), 0)
    made = list(map(splits.make, range(splits.rounds)))
    for train, test, validation in made:
        assert len(test)
        assert not set(units[train]) & set(units[test])
        assert set(train) | set(test) == set(range(len(units)))
        if scheme not in ("loo", "bootstrap"):
            assert [len(set(units[test][target.values[test] == code])) for code in (0, 1)] == [3, 1]
        if scheme == "threeway":
            assert [len(set(units[train[side]])) for side in (~validation, validation)] == [12, 4]
    if scheme in ("kfold", "loo", "grouped"):
        assert sorted(np.concatenate([split.test for split in made])) == list(range(len(units)))


def test_replicates_fool_plain_folds_but_not_grouped_ones():
    donors = np.repeat(np.arange(24), 3)
    values, labels = cloud(80, 24)[:, donors] + 0.1 * cloud(80, 72, seed=1), np.array(["a", "b"])[donors % 2]
    sheet = {"donor": [f"d{donor}" for donor in donors]}

    def found(recipe=None, **options):
        return evaluated(values, labels, sheet, recipe, model="knn", neighbors=1, **options).summary["evaluate"]

    assert found()["accuracy"] > 0.9
    averaged = found({"normalize": {"average_by": "donor"}})
    for honest in (found(scheme="grouped", group="donor"), found(scheme="grouped"), averaged):
        assert honest["groups"] == 24
        assert honest["accuracy"] < 0.75
    assert averaged["predictions"] == 24


def test_averaged_replicates_are_predicted_as_their_means():
    values, labels = planted(samples=24)
    values[3, 0] = np.nan
    donors = np.resize(np.arange(12), 24)
    result = evaluated(values, labels, {"donor": donors}, {"normalize": {"average_by": "donor"}})
    means = evaluated(np.nanmean([values[:, :12], values[:, 12:]], axis=0), labels[:12])
    assert_allclose(result.tables["predictions"]["score"], means.tables["predictions"]["score"], atol=1e-6)


def test_identical_samples_share_a_fold_and_unusable_ones_are_left_out():
    values, labels = planted(samples=20)
    values[:, 10:18] = values[:, :8]
    result = evaluated(values, [*labels[:18], None, "lone"])
    folds = result.tables["predictions"]["fold"]
    assert folds.index.tolist() == [f"s{number}" for number in range(18)]
    assert folds.iloc[:8].tolist() == folds.iloc[10:].tolist()
    for told in ("16 samples are identical", '"s18"', 'left out "lone"', "smallest fold"):
        assert told in notes(result)


def test_genes_are_predicted_from_their_profiles():
    values, labels = planted(samples=60, genes=10, effect=3)
    table = frame(values.T, family=labels)
    result = run(table, preset="recommended", cluster=None, evaluate={"target": "family", "top_features": 6})
    assert result.recipe.objects == "genes"
    assert result.summary["evaluate"]["accuracy"] > 0.9
    assert result.tables["predictor_features"].index.str.startswith("s").all()


def test_the_recommended_recipe_turns_to_the_samples_and_runs_again_alike():
    values, labels = counts(80, 12), list("ab" * 6)
    recipe = {"preset": "recommended", "cluster": None, "read": {}, "evaluate": {"target": "y", "positive": "a"}}
    first = run_with_sheet(values, {"y": labels}, **recipe)
    again = run_with_sheet(values, {"y": labels}, **first.recipe.model_dump())
    assert (first.recipe.objects, first.summary["evaluate"]["positive"]) == ("samples", "a")
    assert again.tables["predictions"].equals(first.tables["predictions"])


def test_the_permutation_p_value_tells_signal_from_noise():
    values, labels = planted(samples=20, effect=3)
    signal, noise = (evaluated(it, labels, folds=2, permutations=19) for it in (values, values[10:]))
    assert signal.summary["evaluate"]["permutation_p"] == 1 / 20
    assert noise.summary["evaluate"]["permutation_p"] > 0.1
    page = Page(signal)
    assert "0 of 19 evaluations did as well" in page.text
    assert "roc" in page.as_sent()


def test_shuffling_keeps_donors_whole_and_pairs_paired():
    units, values = np.repeat(np.arange(20), 2), np.r_[np.repeat(np.arange(10) % 2, 2), np.arange(20) % 2]
    donors, pairs = shuffled(Target(values, ["a", "b"]), units, np.random.default_rng(0)).values.reshape(2, 10, 2)
    assert sorted(donors.sum(axis=1)) == [0] * 5 + [2] * 5
    assert (pairs.sum(axis=1) == 1).all()
    assert (donors.ravel() != values[:20]).any()
    assert (pairs.ravel() != values[20:]).any()


def test_the_jackknife_is_the_textbooks():
    right = np.arange(20) % 4 > 0
    assert jackknife_of_accuracy(right, np.arange(20)) == pytest.approx((0, right.std(ddof=1) / np.sqrt(20)))
    # Without each unit in turn the accuracy is 0 and 1, around 3/4.
    assert jackknife_of_accuracy(np.array([True, True, True, False]), np.array([0, 0, 0, 1])) == pytest.approx(
        (-0.25, 0.5)
    )


def test_tuning_finds_the_model_that_a_line_cannot_replace():
    values = cloud(2, 120)
    labels = np.where(values[0] * values[1] > 0, "same", "opposite")
    line, tuned = (evaluated(values, labels, model=model, folds=2) for model in ("svm", "auto"))
    assert line.summary["evaluate"]["accuracy"] < 0.7 < 0.8 < tuned.summary["evaluate"]["accuracy"]
    assert sum(count for _, count in Page(tuned).rows("What the tuning chose")) == 2


def test_values_beyond_single_precision_are_refused_until_they_are_scaled():
    values, labels = planted(effect=3)
    with pytest.raises(InputError, match="too large for a predictor"):
        evaluated(values * 1e60, labels)
    scaled = evaluated(values * 1e60, labels, recipe={"normalize": {"scale_genes": "zscore"}})
    assert scaled.summary["evaluate"]["accuracy"] > 0.9


def test_work_that_would_miss_the_deadline_is_refused():
    values, labels = planted()
    table = frame(values)
    inputs = Inputs([table], samples=pd.DataFrame({"y": labels}, index=table.columns))
    with pytest.raises(InputError, match=r"not evaluated.*evaluate\.scheme"):
        pipeline.run(inputs, parse_recipe({"objects": "samples", "evaluate": {"target": "y"}}), Journal(), seconds=1e-6)


@pytest.mark.parametrize(
    ("labels", "recipe", "options", "message"),
    [
        ("abababab", {"objects": "genes"}, {}, r'\(objects\) to "samples"'),
        ("aaaaaaaa", {}, {}, "it has one"),
        ("aaaaaaab", {}, {}, '"b" has not'),
        ("abababab", {}, {"group": "y"}, "two separate groups"),
        ("abababab", {}, {"positive": "c"}, "evaluate.positive"),
        ("abababab", {}, {"task": "number"}, "evaluate.task"),
        ("abababab", {}, {"space": "ca"}, "negative"),
        ("abababab", {"select": {"min_value": 99}}, {}, "nothing to predict from"),
        ("abababab", {"normalize": {"average_by": "pair"}}, {}, "differs between replicates"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_with_the_way_out(labels, recipe, options, message):
    with pytest.raises(InputError, match=message):
        evaluated(cloud(10, 8), list(labels), {"pair": list("11223344")}, recipe, **options)


def test_the_recommended_recipe_never_tests_on_a_donor_that_it_learned_from():
    donors = np.arange(50).repeat(3)
    values, sheet = cloud(100, 50)[:, donors] + cloud(100, 150, seed=1) / 3, {"patient": donors, "coin": donors % 2}
    kept, split = (
        run_with_sheet(values, sheet, preset="recommended", cluster=None, evaluate={"target": "coin"} | options)
        for options in ({}, {"find_group": False})
    )
    assert kept.summary["evaluate"]["accuracy"] < 0.75 < 0.9 < split.summary["evaluate"]["accuracy"]
    assert (kept.recipe.evaluate.group, 'never tested on a "patient"' in notes(kept)) == ("patient", True)
