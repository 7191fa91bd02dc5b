import pytest

from analytics.recipe import parse_recipe
from analytics.recipe.preset import TableFacts, fitted_to


def applied(kind="counts", **overrides):
    return fitted_to(parse_recipe({"preset": "recommended", **overrides}), TableFacts(kind))


@pytest.mark.parametrize(
    ("kind", "steps", "filters"),
    [
        ("counts", ("tmm", "cpm", True), (10, None, 2)),
        ("abundance", ("none", "none", True), (None, 1, 1)),
        ("logged", ("none", "none", False), (None, None, 1)),
    ],
)
def test_the_preparation_follows_the_kind(kind, steps, filters):
    normalize, select = applied(kind).normalize, applied(kind).select
    assert (normalize.depth, normalize.unit, normalize.log2) == steps
    assert (select.min_reads, select.min_value, select.min_samples) == filters


@pytest.mark.parametrize(("objects", "scaling", "most"), [("genes", "zscore", None), ("samples", "center", 2000)])
def test_genes_are_zscores_and_samples_use_the_most_variable_genes(objects, scaling, most):
    recipe = applied(objects=objects)
    assert (recipe.normalize.scale_genes, recipe.select.top_variable) == (scaling, most)
    assert recipe.cluster.linkage == "ward.d2"


def test_an_override_changes_only_its_own_key_even_to_the_default():
    recipe = applied(normalize={"log2": False}, cluster={"k": 3})
    assert (recipe.normalize.depth, recipe.normalize.log2) == ("tmm", False)
    assert (recipe.cluster.method, recipe.cluster.k) == ("hierarchical", 3)


def test_another_method_or_none_replaces_the_clustering():
    assert applied(cluster={"method": "meanshift"}).cluster.method == "meanshift"
    assert applied(cluster=None).cluster is None


def test_asking_for_tpm_drops_the_depth_step():
    assert applied(normalize={"unit": "tpm"}).normalize.depth == "none"


@pytest.mark.parametrize(
    ("groupings", "given", "label"),
    [
        ("a", {}, "a"),
        ("ab", {}, None),
        ("ab", {"evaluate": {"target": "b"}}, "b"),
        ("a", {"label": None}, None),
        ("a", {"normalize": {"remove_batch": "a"}}, None),
        ("a", {"objects": "genes"}, None),
        (["Batch"], {}, None),
    ],
)
def test_the_samples_known_classes_are_the_grouping_that_is_plainly_meant(groupings, given, label):
    recipe = parse_recipe({"preset": "recommended", "objects": "samples"} | given)
    assert fitted_to(recipe, TableFacts(smallest_groups=dict.fromkeys(groupings, 3))).label == label


@pytest.mark.parametrize(
    ("normalize", "given", "kept"),
    [
        ({}, {"compare": {"by": "a", "groups": ["x", "y"]}}, "a"),
        ({"keep_effect": None}, {"compare": {"by": "a", "groups": ["x", "y"]}}, None),
        ({}, {"compare": {"by": "a", "groups": ["x", "y"]}, "objects": "samples"}, None),
        ({}, {"label": "a", "objects": "samples"}, None),
        ({"average_by": "a"}, {"objects": "samples"}, "a"),
        ({"average_by": "donor"}, {}, None),
    ],
)
def test_groups_that_are_compared_or_averaged_are_protected_but_never_those_to_be_found(normalize, given, kept):
    recipe = parse_recipe({"preset": "recommended", "normalize": {"remove_batch": "run"} | normalize} | given)
    facts = TableFacts(smallest_groups=dict.fromkeys(["a", "run", "donor"], 3), separable={"run": ["a", "donor"]})
    assert fitted_to(recipe, facts).normalize.keep_effect == kept
