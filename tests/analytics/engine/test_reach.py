import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from analytics.engine.reach import reaches


def test_a_reach_is_found_among_distances_that_differ_in_their_last_bit():
    line = np.concatenate([[0], np.repeat(1 + np.arange(4) * 2.0**-52, 3)])
    points = np.column_stack([line, np.tile([0, 1.5e-8], 7)[:13]])
    for rank in range(1, 14):
        assert_allclose(reaches(points, rank), np.sort(cdist(points, points))[:, rank - 1], rtol=1e-12)
