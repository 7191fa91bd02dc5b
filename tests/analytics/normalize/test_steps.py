import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing

from analytics import InputError
from tests.analytics.examples import counts, frame, normalized, notes, quick, run

SCALINGS = {
    "sum": lambda rows: rows / rows.sum(axis=1, keepdims=True),
    "max": lambda rows: 100 * preprocessing.normalize(rows, "max"),
    "zscore": lambda rows: preprocessing.scale(rows, axis=1) * np.sqrt(1 - 1 / rows.shape[1]),
    "standardize": lambda rows: preprocessing.scale(rows, axis=1),
    "l1": lambda rows: preprocessing.normalize(rows, "l1"),
    "l2": lambda rows: preprocessing.normalize(rows, "l2"),
}
positive_counts = arrays(float, st.tuples(st.integers(1, 12), st.integers(2, 5)), elements=st.integers(1, 10_000))


def test_the_empty_recipe_changes_nothing():
    values = [[1.5, np.nan, -3], [0, 1e300, 1e-300]]
    assert_array_equal(normalized(values), values)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scalings_follow_their_definitions(scaling):
    values = counts()
    assert_allclose(normalized(values, scale_genes=scaling), SCALINGS[scaling](values), atol=1e-10)
    assert_allclose(normalized(values, scale_samples=scaling), SCALINGS[scaling](values.T).T, atol=1e-10)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_huge_and_tiny_genes_scale_like_any_other(scaling):
    scaled = normalized(np.outer([1, 1e307, 1e-250], [1, 9, 4, 8]), scale_genes=scaling)
    assert_allclose(scaled[1:], scaled[[0, 0]])


@pytest.mark.parametrize("scaling", SCALINGS)
def test_scalings_skip_missing_cells(scaling):
    scaled = normalized([[1, np.nan, 4, 9], [1, 2, 3, 4]], scale_genes=scaling)[0]
    assert_allclose(scaled, np.insert(SCALINGS[scaling](np.array([[1.0, 4, 9]])), 1, np.nan))


@pytest.mark.parametrize(("scaling", "level"), [*((scaling, 0) for scaling in SCALINGS), ("zscore", 0.1)])
def test_a_gene_that_cannot_be_scaled_is_zeros(scaling, level):
    result = run([[level] * 3, [1, 2, 4]], normalize={"scale_genes": scaling})
    assert result.tables["normalized"].loc["g0"].tolist() == [0, 0, 0]
    assert "1 gene cannot be scaled" in notes(result)


def test_steps_run_in_their_order():
    values = counts()
    logged = np.log2(np.maximum(values / values.sum(axis=0) * 1e6, 3000) + 0.5)
    options = {"unit": "cpm", "floor": 3000, "log2": True, "pseudocount": 0.5}
    found = normalized(values, **options, scale_samples="center", scale_genes="l2")
    assert_allclose(found, preprocessing.normalize(logged - logged.mean(axis=0)), atol=1e-10)


@pytest.mark.parametrize(("unit", "expected"), [("fpkm", [1e5, 1e5, np.nan]), ("tpm", [5e5, 5e5, np.nan])])
def test_a_gene_without_length_is_na_but_counts_in_the_total(unit, expected):
    result = run(frame([[10], [20], [70]], Length=[1000, 2000, 0]), normalize={"unit": unit})
    assert_allclose(result.tables["normalized"]["s0"], expected)
    assert result.tables["excluded"]["reason"].to_dict() == {"g2": "with no positive length"}


def test_a_gene_that_stays_na_is_not_said_to_be_zeros():
    result = run(frame(counts(3), Length=[900, 800, 0]), normalize={"unit": "fpkm", "scale_genes": "zscore"})
    assert "cannot be scaled" not in notes(result)


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([[1, 2], [3, -4]], {"depth": "tmm"}, r'negative.*"g1" in column "s1"'),
        ([[1, np.nan], [3, 4]], {"unit": "cpm"}, r'"g0" in column "s1" is missing.*read\.missing'),
        ([[1, 0], [3, 0]], {"depth": "mrn"}, r'no counts at all in "s1"'),
        ([[1, 2], [0, 4]], {"log2": True, "pseudocount": 0}, r'"g1" in column "s0".*normalize\.pseudocount'),
        ([[1, 2], [3, 4]], {"unit": "tpm"}, r"read\.length_column"),
        ([[1, -2], [3, 4]], {"scale_genes": "sum"}, r"negative.*normalize\.scale_genes"),
        ([[1, -2], [3, 4]], {"scale_samples": "max"}, r"negative.*normalize\.scale_samples"),
        ([[1e308, 2], [1e308, 4]], {"unit": "cpm"}, r'too large.*"g0" in column "s0"'),
        ([[1e-320, 2e-320], [3e-320, 1e-320]], {"unit": "cpm"}, "too small"),
    ],
)
def test_values_that_a_step_cannot_take_are_refused_by_name(values, options, message):
    with pytest.raises(InputError, match=message):
        normalized(values, **options)


@quick
@given(positive_counts)
def test_tpm_adds_up_to_a_million(values):
    table = frame(values, Length=100 + 50 * np.arange(len(values)))
    assert_allclose(normalized(table, unit="tpm").sum(axis=0), 1e6)


@quick
@given(positive_counts, st.sampled_from(["tmm", "mrn"]))
def test_samples_that_differ_only_in_depth_come_out_equal(values, depth):
    found = normalized(values[:, :1] * values[:1], depth=depth)
    assert_allclose(found / found[:, :1], 1)
