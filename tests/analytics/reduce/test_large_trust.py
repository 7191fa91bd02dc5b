import numpy as np
import pytest

from analytics.reduce import trust
from tests.analytics.examples import cloud


def test_the_estimate_for_a_large_table_is_close_to_the_whole(monkeypatch):
    points = cloud(12_000, 6) * np.arange(6, 0, -1)
    (estimate,) = trust.trustworthiness(points, "euclidean", [points[:, :2]])
    monkeypatch.setattr(trust, "MOST_JUDGED_WHOLE", len(points))
    (whole,) = trust.trustworthiness(points, "euclidean", [points[:, :2]])
    assert estimate != whole
    assert estimate == pytest.approx(whole, abs=0.005)
