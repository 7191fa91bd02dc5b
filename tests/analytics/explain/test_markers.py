import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier

from analytics import InputError
from tests.analytics.examples import blobs, cloud, frame, notes, run
from tests.support.page import Page

THREE = {"method": "kmeans", "k": 3}


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_importances_and_accuracy_are_those_of_a_balanced_tree(criterion):
    points = cloud(400, 5)
    result = run(points, cluster=THREE, markers={"criterion": criterion, "max_depth": 1})
    for number in (1, 2, 3):
        inside = result.tables["clusters"]["cluster"] == number
        tree = DecisionTreeClassifier(criterion=criterion, max_depth=1, class_weight="balanced").fit(points, inside)
        assert result.tables["markers"].loc[str(number), "feature"] == f"s{tree.feature_importances_.argmax()}"
        accuracy = balanced_accuracy_score(inside, tree.predict(points))
        assert_allclose(result.summary["markers"]["balanced_accuracy"][str(number)], accuracy)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e60, 0), (1, 1e9)])
def test_each_rule_selects_the_objects_that_it_counts(scale, offset):
    points = cloud(300, 4) * scale + offset
    result = run(points, read={"kind": "logged"}, cluster=THREE, markers=True)
    labels = result.tables["clusters"]["cluster"].to_numpy()
    for described in result._analysis.findings["markers"].groups:
        assert described.balanced_accuracy > 0.85
        for conditions, leaf in described.rules:
            chosen = np.all(
                [(low < points[:, at]) & (points[:, at] <= high) for at, (low, high) in conditions.items()], 0
            )
            assert (np.sum(labels[chosen] == int(described.group)), chosen.sum()) == (leaf.inside, sum(leaf[:2]))


def test_a_threshold_is_printed_with_the_digits_that_part_the_groups():
    table = frame(np.column_stack([np.arange(2000, 2016), np.ones(16)]), era=["early"] * 8 + ["late"] * 8)
    result = run(table, read={"kind": "logged"}, label="era", markers=True)
    assert result.tables["marker_rules"]["rule"].tolist() == ["s0 is at most 2007.5", "s0 is above 2007.5"]
    assert ["s0\n> 2007.5?"] in [getattr(mark, "texts", None) for mark in Page(result).marks("markers_1")]


def test_known_classes_are_described_without_clustering():
    points, groups = blobs()
    result = run(frame(points, kind=[None, *np.array(["", "a", "b", "c"])[groups[1:]]]), label="kind", markers=True)
    rules = result.tables["marker_rules"]
    assert rules["members"].to_dict() == {"a": 29, "b": 20, "c": 10}
    assert rules["rule"].str.partition(" is above")[0].tolist() == ["s0", "s1", "s2"]
    page = Page(result)
    assert "they do not test them" in page.text
    assert [mark.texts for mark in page.marks("markers_3")[1:3]] == [
        ["Not in\n0 members\n49 others"],
        ["In\n10 members\n0 others"],
    ]


def test_markers_need_groups():
    with pytest.raises(InputError, match=r"\(label\)"):
        run(cloud(), markers=True)
    assert "only one group" in notes(run(cloud(), cluster=THREE | {"k": 1}, markers=True))
