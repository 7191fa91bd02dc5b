"""What holds of every reduction, and of comparing them."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_score

from analytics import InputError, analyse, pipeline
from analytics.journal import Journal
from analytics.read.inputs import Inputs
from analytics.recipe import parse_recipe
from analytics.recipe.reduce import METHODS
from tests.analytics.awkward import SHAPES, awkward
from tests.analytics.examples import blobs, cloud, counts, distance_frame, frame, notes, run

EVERY = [{"method": "all"}]
TABLES = {
    "four": cloud(4),
    "six": cloud(6, 50),
    "six, two equal": cloud(6)[[0, 0, 1, 2, 3, 4]],
    "all equal": np.ones((8, 5)),
    "all zero": np.zeros((8, 5)),
    "many, all equal": np.ones((210, 5)),
    "two kinds": np.repeat(cloud(2), 110, axis=0),
    "on a line": np.arange(30.0)[:, None] * [1, 2, 3, 4],
    "one outlier": np.vstack([cloud(30), np.full(6, 1e12)]),
} | {shape: awkward(shape, 70, 5, seed=0) for shape in SHAPES}


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("name", TABLES)
def test_every_method_gives_finite_coordinates_and_scores(name, dimensions):
    result = run(np.abs(TABLES[name]), reduce=[{"method": "all", "dimensions": dimensions}])
    assert list(result.summary["reduce"]) == list(METHODS)
    for method, facts in result.summary["reduce"].items():
        assert result.tables[method].shape == (len(TABLES[name]), dimensions)
        assert np.isfinite(result.tables[method].to_numpy()).all(), method
        assert np.isfinite(np.hstack([fact for fact in facts.values() if fact is not None])).all(), method
        assert 0 <= facts["trustworthiness"] <= 1


@pytest.mark.parametrize("scale", [2.0**-300, 2.0**300])
def test_the_scale_of_the_values_changes_no_map(scale):
    points, recipe = np.abs(awkward("plain", 210, 5, seed=0)), [*EVERY, {"method": "pcoa", "distance": "manhattan"}]
    plain, scaled = run(points, reduce=recipe), run(points * scale, reduce=recipe)
    for method, facts in plain.summary["reduce"].items():
        assert scaled.summary["reduce"][method].get("stress") == pytest.approx(facts.get("stress"))
        assert scaled.summary["reduce"][method]["trustworthiness"] == pytest.approx(facts["trustworthiness"], abs=0.01)
        # These two magnify a difference in the last digit.
        if method not in ("tsne", "umap"):
            back = 1 if method in ("ca", "nmds") else scale
            assert_allclose(scaled.tables[method] / back, plain.tables[method], atol=1e-6, err_msg=method)


def test_threads_change_no_digit_and_progress_only_moves_on(monkeypatch):
    table, results, reports = frame(np.abs(awkward("plain", 1100, 8, seed=0))), [], []
    recipe = {"reduce": [*EVERY, {"method": "nmds", "max_iter": 5}]}
    for threads in "12":
        monkeypatch.setenv("CORAZON_THREADS", threads)
        reports.clear()
        results.append(analyse(table, recipe, on_progress=lambda *report: reports.append(report)))
    assert all(results[0].tables[method].equals(results[1].tables[method]) for method in METHODS)
    assert results[0].summary["reduce"] == results[1].summary["reduce"]
    assert [done for _, done in reports] == sorted(done for _, done in reports)
    for name in ("Metric MDS", "t-SNE", "Isomap", "UMAP"):
        assert len({done for stage, done in reports if stage == f"Computing {name}"}) > 4, name


def test_six_objects_lower_the_neighbours_with_a_note():
    said = notes(run(cloud(6), reduce=EVERY))
    assert all(
        f"{what} came down" in said for what in ("t-SNE's perplexity", "Isomap's neighbours", "UMAP's neighbours")
    )


def test_the_best_map_has_the_highest_silhouette_of_the_label():
    points, groups = blobs()
    result = run(frame(points, kind=[f"kind {group}" for group in groups]), label="kind", reduce=EVERY)
    widths = {method: silhouette_score(result.tables[method], groups) for method in result.summary["reduce"]}
    assert {method: facts["silhouette"] for method, facts in result.summary["reduce"].items()} == pytest.approx(widths)
    assert result.summary["best_reduction"] == max(widths, key=widths.get)


def test_without_a_label_the_best_map_is_the_most_trustworthy():
    summary = run(cloud(), reduce=EVERY).summary
    trusts = {method: facts["trustworthiness"] for method, facts in summary["reduce"].items()}
    assert trusts[summary["best_reduction"]] == max(trusts.values())


def test_a_non_linear_map_can_start_from_principal_components():
    points = cloud(40, 30)
    scores = run(points, reduce=[{"method": "pca", "dimensions": 4}]).tables["pca"].to_numpy()
    result = run(points, reduce=[{"method": "isomap", "components": 4}])
    assert_allclose(result.tables["isomap"], run(scores, reduce=[{"method": "isomap"}]).tables["isomap"], atol=1e-9)
    assert "first 4 principal components" in notes(result)


def test_comparing_leaves_out_what_does_not_suit_with_a_note():
    result = run(cloud(), reduce=EVERY)
    assert set(METHODS) - set(result.summary["reduce"]) == {"ca"}
    assert "Correspondence analysis was left out of the comparison: it cannot take negative values" in notes(result)
    result = run(counts(3), reduce=EVERY)
    assert list(result.summary["reduce"]) == ["pca", "pcoa", "ca"]
    assert "t-SNE was left out of the comparison: it needs at least 4 objects" in notes(result)


def test_comparing_leaves_out_what_would_not_fit(monkeypatch):
    monkeypatch.setenv("CORAZON_JOB_MEMORY_MB", "290")
    result = run(counts(2000), reduce=EVERY)
    assert list(result.summary["reduce"]) == ["pca", "ca", "tsne"]
    assert "Metric MDS was left out of the comparison: it would take about" in notes(result)


def test_a_distance_matrix_is_compared_by_the_methods_that_take_one():
    result = run(distance_frame(squareform(pdist(cloud(20, 2)))), reduce=EVERY)
    assert {method: facts["trustworthiness"] for method, facts in result.summary["reduce"].items()} == pytest.approx(
        {"pcoa": 1, "mds": 1, "nmds": 1}
    )


@pytest.mark.parametrize(
    ("points", "options", "reason"),
    [
        (cloud(), {"method": "ca"}, "negative values"),
        (cloud(3), {"method": "tsne"}, "at least 4 objects"),
        (cloud(9000, 3), {"method": "nmds"}, r"would take about .* would fit"),
    ],
)
def test_a_named_method_that_does_not_suit_is_refused_before_any_work(monkeypatch, points, options, reason):
    monkeypatch.setenv("CORAZON_JOB_MEMORY_MB", "1000")
    stages, recipe = set(), {"cluster": {"method": "kmeans", "k": 2}, "reduce": [{"method": "pca"}, options]}
    with pytest.raises(InputError, match=reason):
        analyse(frame(points), recipe, on_progress=lambda stage, _: stages.add(stage.split()[0]))
    assert not stages & {"Clustering", "Computing"}


def test_a_sample_with_no_correlation_is_refused_by_name():
    with pytest.raises(InputError, match=r"no pearson distance to .*s6"):
        run(
            np.column_stack([cloud(), np.ones(40)]),
            objects="samples",
            reduce=[{"method": "mds", "distance": "pearson"}],
        )


def test_one_principal_component_has_no_correlation():
    with pytest.raises(InputError, match=r"\(reduce.components\)"):
        run(cloud(), reduce=[{"method": "mds", "distance": "pearson", "components": 1}])


def test_a_map_that_cannot_meet_the_deadline_is_refused_with_a_size_that_can():
    def within_a_second(**recipe):
        recipe = parse_recipe({"reduce": [{"method": "nmds"}], **recipe})
        return pipeline.run(Inputs([frame(cloud(3000))]), recipe, Journal(), seconds=1)

    with pytest.raises(InputError, match=r"seconds for 3,000 objects") as refusal:
        within_a_second()
    fitting = int(re.search(r"About ([\d,]+) would", str(refusal.value))[1].replace(",", ""))
    assert len(within_a_second(select={"top_variable": fitting}).embeddings["nmds"].coordinates) == fitting
