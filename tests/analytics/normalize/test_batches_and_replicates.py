import numpy as np
import pytest
from numpy.testing import assert_allclose

from analytics.errors import InputError
from tests.analytics.examples import cloud, counts, normalized_with_sheet, notes, run_with_sheet

SHEET = {"run": list("aabbab"), "group": list("xxxyyy"), "site": list("uuuvvv"), "tube": list("pqrstu")}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"remove_batch": "site", "keep_effect": "group", "log2": True}, '"site" .* is confounded with "group"'),
        ({"remove_batch": "tube", "log2": True}, 'Each sample has its own "tube"'),
        ({"remove_batch": "run"}, "only from their logs"),
        ({"remove_batch": "lane", "log2": True}, 'no annotation "lane"'),
        ({"average_by": "sex"}, 'no "sex" for "s2"'),
    ],
)
def test_a_design_that_cannot_be_used_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run_with_sheet(counts(), SHEET | {"sex": ["f", "f", None, "m", "m", "m"]}, read={}, normalize=options)


def test_a_sample_alone_in_its_batch_is_pointed_out():
    result = run_with_sheet(cloud(), {"run": list("aaabbc")}, normalize={"remove_batch": "run"})
    assert 'alone in its batch loses its own variation with the batch effect: "s5"' in notes(result)


def test_replicated_time_points_are_protected_as_groups_however_many():
    hours, run = np.repeat(np.arange(12), 3), np.array([0, 0, 1] * 4 + [0, 1, 1] * 4 + [0, 0, 1] * 4)
    profiles = cloud(20, 12)[:, hours]
    sheet = {"hour": hours, "run": run}
    assert_allclose(
        normalized_with_sheet(profiles + 2 * run - 1, sheet, remove_batch="run", keep_effect="hour"), profiles
    )


@pytest.mark.parametrize(("unit", "start"), [(1e-20, 0), (1, 1.7e9), (1e300, 0)])
def test_the_unit_of_a_protected_quantity_does_not_matter(unit, start):
    def corrected(doses):
        return normalized_with_sheet(cloud(9, 12), {"run": list("ab" * 6), "dose": doses}, **options)

    options = {"remove_batch": "run", "keep_effect": "dose"}
    doses = np.arange(12.0) ** 2
    assert_allclose(corrected(start + unit * doses), corrected(doses), atol=1e-6)


def test_an_average_keeps_the_annotation_that_its_members_share():
    recipe = {"normalize": {"average_by": "group"}, "objects": "samples", "cluster": {"method": "kmeans", "k": 2}}
    clusters = run_with_sheet(cloud(), SHEET, **recipe).tables["clusters"]
    assert clusters["site"].to_dict() == {"x": "u", "y": "v"}
    assert "run" not in clusters


UNEVEN = {"run": list("aaaabbbb"), "group": list("xxxyxyyy"), "sex": list("fmfmfmfm")}


def test_the_share_of_a_difference_that_went_with_the_batch_is_told():
    difference = np.array([[name == "y" for name in UNEVEN["group"]]], dtype=float)
    result = run_with_sheet(difference, UNEVEN, normalize={"remove_batch": "run"})
    assert np.ptp(result.tables["normalized"].iloc[0].groupby(np.array(UNEVEN["group"])).mean()) == pytest.approx(0.75)
    assert 'about 25% of the differences in "group" may have gone' in notes(result)


@pytest.mark.parametrize(("kept", "warned"), [("group", True), ("sex", False)])
def test_protected_groups_are_said_to_lie_apart_only_if_they_are_unevenly_spread(kept, warned):
    told = notes(run_with_sheet(cloud(9, 8), UNEVEN, normalize={"remove_batch": "run", "keep_effect": kept}))
    assert ("so they will lie apart" in told, 'differences in "group"' in told) == (warned, not warned)


def test_the_recommended_recipe_keeps_the_fold_changes_that_it_compares():
    recipe = {"normalize": {"remove_batch": "run"}, "compare": {"by": "group", "groups": ["x", "y"]}}
    tables = run_with_sheet(cloud(9, 8), UNEVEN, preset="recommended", cluster=None, **recipe).tables
    means = tables["normalized"].T.groupby(np.array(UNEVEN["group"])).mean()
    assert_allclose(means.loc["x"] - means.loc["y"], tables["comparison"]["log_fold_change"])
