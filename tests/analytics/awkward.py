"""Seeded tables of the shapes that break distance kernels."""

import numpy as np
from hypothesis import strategies as st

SHAPES = ("plain", "duplicates", "half zero", "wide range", "offset", "ties", "sorted")


def awkward(shape, count, columns, seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(count, columns)) + 3 * random.normal(size=(4, columns))[random.integers(4, size=count)]
    match shape:
        case "duplicates":
            return points[random.integers(count // 2 + 1, size=count)]
        case "half zero":
            return points * (random.random((count, 1)) < 0.5)
        case "wide range":
            return np.abs(points) * 10 ** random.uniform(-3, 7, (count, 1))
        case "offset":
            return points / 100 + 1e7
        case "ties":
            return np.round(points / 2)
        case "sorted":
            return np.sort(points, axis=0)
    return points


@st.composite
def tables(draw, shape, most=300):
    columns = draw(st.sampled_from([2, 3, 13, 64, 2000]))
    # Around the widths of the panels, and well past them.
    count = draw(st.sampled_from([7, 31, 32, 33, 64, 65, 130, most]))
    return awkward(shape, min(count, 65) if columns == 2000 else count, columns, draw(st.integers(0, 2**32 - 1)))
