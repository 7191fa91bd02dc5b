import pytest

from analytics import InputError
from analytics.recipe import parse_recipe


@pytest.mark.parametrize(
    ("recipe", "named"),
    [
        ("{", ["not valid JSON"]),
        (b"\xff\xfe\xfd", ["not valid JSON"]),
        ("[]", ["JSON object"]),
        ({"normalise": {}}, ['"normalise"', 'Did you mean "normalize"']),
        ({"normalize": {"deep": "tmm"}}, ["normalize.deep"]),
        ({"normalize": {"depth": "rle"}}, ["normalize.depth", "rle", "tmm"]),
        ({"normalize": "tmm"}, ["normalize must be"]),
        ({"normalize": {"depth": "tmm", "unit": "tpm"}}, ["normalize.depth", "normalize.unit"]),
        ({"normalize": {"pseudocount": -1}}, ["normalize.pseudocount"]),
        ('{"normalize": {"floor": NaN}}', ["normalize.floor"]),
        ({"select": {"top_variable": 0}}, ["select.top_variable"]),
        ({"cluster": {"k": 3}}, ["cluster.method"]),
        ({"cluster": {"method": "dbscan"}}, ["cluster.method", "dbscan", "kmeans"]),
        ({"cluster": {"method": "kmeans", "k": 0}}, ["cluster.k"]),
        ({"cluster": {"method": "kmeans", "k": 2.5}}, ["cluster.k"]),
        ({"cluster": {"method": "kmeans", "linkage": "single"}}, ["cluster.linkage"]),
        ({"cluster": {"method": "hierarchical", "linkage": "median", "distance": "cosine"}}, ["cluster.distance"]),
        ({"cluster": {"method": "meanshift", "bandwidth": 0}}, ["cluster.bandwidth"]),
        ({"cluster": {"method": "meanshift", "bandwidth": 1, "quantile": 0.2}}, ["cluster.quantile"]),
        ({"reduce": [{"method": "pca"}, {"method": "pca"}]}, ["pca twice"]),
        ({"reduce": [{}]}, ["reduce.method"]),
        ({"preset": "best"}, ["preset", "best"]),
        ({"seed": -1, "objects": "cells"}, ["seed", "objects"]),
    ],
)
def test_a_wrong_key_or_value_is_refused_by_name(recipe, named):
    with pytest.raises(InputError) as refusal:
        parse_recipe(recipe)
    assert [words for words in named if words not in str(refusal.value)] == []


@pytest.mark.parametrize(
    "defaults",
    [
        {"method": "kmeans", "k": 8, "max_iter": 300, "restarts": 10},
        {"method": "hierarchical", "k": 8, "linkage": "ward.d2", "distance": "euclidean"},
        {"method": "meanshift", "bandwidth": "auto", "quantile": None, "cluster_all": True, "bin_seeding": False},
    ],
)
def test_a_method_alone_gets_the_public_defaults(defaults):
    assert parse_recipe({"cluster": {"method": defaults["method"]}}).cluster.model_dump().items() >= defaults.items()
