import numpy as np
import polars as pl

from analytics.figures.scatter import colourings, pca_scatter
from analytics.reduce.pca import principal_components


def test_rounding_error_is_not_drawn_as_a_second_component():
    pairs = np.random.default_rng(0).normal(8, 2, (50, 2))
    pca = principal_components(pairs - pairs.mean(axis=1, keepdims=True), 2)
    scatter = pca_scatter(pca, pl.DataFrame({"id": [f"g{row}" for row in range(50)]}), None)
    assert any(scatter["x"])
    assert not any(scatter["y"])


def test_named_groups_are_offered_before_numbers():
    annotation = pl.DataFrame({"id": list("abcd"), "slope": list("5566"), "drug": list("xyxy")})
    assert [colouring["name"] for colouring in colourings(annotation, None)] == ["drug", "slope"]
