import numpy as np
import pytest
from numpy.testing import assert_allclose

from analytics import InputError
from tests.analytics.examples import cloud, counts, frame, notes, run

ONE_CLUSTER = {"method": "hierarchical", "k": 1}


def reasons(table, **recipe):
    return run(table, **recipe).tables["excluded"]["reason"].to_dict()


def test_each_gene_keeps_the_first_reason_that_it_meets():
    rows = {
        "select.min_value": [0, 0, 0, 0, 0],
        "select.genes": [9, 9, 9, np.nan, np.nan],
        "missing": [9, 9, 9, np.nan, np.nan],
        "cannot be scaled": [9, 9, 9, 9, 9],
        "select.top_variable": [9, 9, 9, 9, 10],
    }
    select = {"min_value": 5, "genes": ["g2", "g3", "g4", "g5"], "top_variable": 1}
    found = reasons([*rows.values(), [1, 50, 9, 3, 7]], select=select, normalize={"scale_genes": "zscore"})
    assert list(found) == ["g0", "g1", "g2", "g3", "g4"]
    assert [words for words, reason in zip(rows, found.values(), strict=True) if words not in reason] == []


def test_the_least_value_is_measured_before_the_log():
    select = {"min_value": 10, "min_samples": 2}
    assert list(reasons([[10, 10, 0], [900, 9, 9]], normalize={"log2": True}, select=select)) == ["g1"]


def test_a_value_exactly_at_the_threshold_passes_despite_rounding():
    assert reasons([[49], [49e6 - 49]], normalize={"unit": "cpm"}, select={"min_value": 1}) == {}


def test_the_least_reads_follow_each_librarys_size():
    assert list(reasons([[5, 0, 0], [0, 0, 19], [495, 1000, 1981]], select={"min_reads": 10})) == ["g1"]


def test_empty_samples_do_not_upset_the_least_reads():
    assert list(reasons([[0, 0, 50], [0, 0, 3]], select={"min_reads": 10})) == ["g1"]


def test_variance_is_measured_after_the_log_and_before_scaling():
    normalize = {"log2": True, "scale_genes": "zscore"}
    assert list(reasons([[1000, 1500, 2000], [1, 8, 60]], normalize=normalize, select={"top_variable": 1})) == ["g0"]


def test_a_list_takes_ids_and_symbols_in_any_case_and_notes_the_absent():
    result = run(frame(counts(3), symbol=["Actb", "Alb", None]), select={"genes": ["ACTB", " g2", "Xist"]})
    assert list(result.tables["excluded"].index) == ["g1"]
    assert '"Xist"' in notes(result)


def test_a_listed_id_does_not_bring_in_a_chromosome_of_that_name():
    table = frame(counts(), Chr=["2", "X"] * 30).rename(index={"g1": "2"})
    assert run(table, select={"genes": ["2"]}).summary["analysed"]["genes"] == 1


@pytest.mark.parametrize(
    ("distance", "left_out"), [("euclidean", []), ("pearson", ["g0", "g1", "g2"]), ("cosine", ["g0", "g2"])]
)
def test_genes_without_a_distance_are_left_out(distance, left_out):
    values = [[0, 0, 0], [2, 2, 2], [0, 1e-250, 0], [1, 2, 4], [4, 1, 2]]
    assert list(reasons(values, cluster=ONE_CLUSTER | {"distance": distance})) == left_out


def test_a_gene_missing_a_fifth_takes_its_mean_for_the_analysis_only():
    result = run([[1, 2, 3, 6, np.nan], [1, 2, 3, 6, 10]], cluster=ONE_CLUSTER)
    assert_allclose(result.tables["tree"]["height"], [7])
    assert np.isnan(result.tables["normalized"].loc["g0", "s4"])


@pytest.mark.parametrize(("select", "option"), [({"min_value": 99}, "min_value"), ({"genes": ["Xist"]}, "genes")])
def test_a_filter_that_leaves_nothing_is_refused_by_name(select, option):
    with pytest.raises(InputError, match=f"select.{option}"):
        run(cloud(), select=select, cluster=ONE_CLUSTER)


def test_a_listed_id_brings_in_no_gene_that_only_resembles_it():
    table = frame(cloud(4, 3), symbol=["7", "a", "b", "c"]).set_axis(["dl", "Dl", "7", "8"])
    excluded = run(table, select={"genes": ["Dl", "7"]}).tables["excluded"]
    assert excluded.index.tolist() == ["dl", "8"]
