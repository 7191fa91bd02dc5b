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
