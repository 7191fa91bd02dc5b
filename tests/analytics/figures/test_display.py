import numpy as np
import pytest

from analytics.figures.display import rounded, short_labels
from analytics.figures.labels import uncrowded

LONG = "the_same_long_start_of_every_name"


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["a", "b"], ["a", "b"]),
        ([f"{LONG}_1", f"{LONG}_12"], ["…1", "…12"]),
        ([f"MCL1.DG_{LONG}", f"MCL1.DH_{LONG}"], ["MCL1.DG…", "MCL1.DH…"]),
        (["x" * 40 + "1", "x" * 40 + "2"], ["…" + "x" * 22 + "1", "…" + "x" * 22 + "2"]),
    ],
)
def test_long_names_are_cut_where_they_tell_least(names, labels):
    assert short_labels(names) == labels


def test_numbers_keep_four_digits_of_their_range_and_gaps_become_none():
    assert rounded(np.array([1000.123456, 1000.923456, np.nan])) == [1000.1235, 1000.9235, None]


def test_a_label_that_would_cover_an_earlier_one_is_skipped():
    places = np.array([[0, 0], [0.01, 0.01], [0, 0.5]])
    assert uncrowded(places, ["first", "second", "third"], np.ones(2)).texts == ["first", "third"]
