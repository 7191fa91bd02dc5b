from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from analytics.recipe import parse_recipe
from analytics.recipe.preset import TableFacts, fitted_to
from jobs.models import Dataset, Job
from jobs.recipe_form.draft import Draft, choices_in, posted_choices
from jobs.recipe_form.wording import in_form_words
from tests.support.jobs import upload

FACTS = TableFacts()


def fields(draft, changes):
    return draft.values | changes | {"baseline": draft.baseline_json}


def edited(*rounds, facts=FACTS):
    draft = Draft.of({}, None)
    for changes in rounds:
        draft = Draft.of(posted_choices(QueryDict(urlencode(fields(draft, changes)))), facts)
    return draft


def test_the_untouched_form_is_the_recommended_recipe():
    assert edited({}).recipe().as_given() == {"preset": "recommended"}


@pytest.mark.parametrize(
    "rounds",
    [
        [{"objects": "samples"}, {}, {"cluster.hierarchical.k": "3"}],
        [{"cluster.method": ""}, {}, {"reduce.pca": "on"}],
        [{"cluster.method": "meanshift", "cluster.meanshift.bandwidth": "1.5", "cluster.meanshift.cluster_all": ""}],
        [{"normalize.depth": "none", "normalize.unit": "tpm", "normalize.log2": ""}],
        [{"select.min_value": "0", "select.genes": "Actb\r\n Gapdh"}],
        [{"select.min_reads": "", "normalize.floor": "0"}],
    ],
)
def test_what_runs_is_what_the_form_shows(rounds):
    draft = edited(*rounds)
    assert fitted_to(draft.recipe(), FACTS).model_dump(exclude={"read"}) == draft.as_shown().model_dump(
        exclude={"read"}
    )


def test_the_recommendation_follows_the_objects_and_spares_the_users_choices():
    values = edited({"normalize.depth": "mrn"}, {"objects": "samples"}, {}).values
    shown = ("objects", "normalize.depth", "normalize.scale_genes", "select.top_variable")
    assert [values[name] for name in shown] == ["samples", "mrn", "center", "2000"]


def test_without_clustering_the_job_only_normalizes():
    recipe = edited({"cluster.method": ""}).as_shown()
    assert (recipe.cluster, recipe.reduce, recipe.normalize.scale_genes) == (None, [], "none")


@pytest.mark.parametrize("kind", ["counts", "abundance", "intensities", "logged", "single_cell", "measurements"])
@pytest.mark.parametrize(
    "given",
    [
        {"normalize": {"pseudocount": 0}, "cluster": {"method": "kmeans", "k": 1, "restarts": 3}},
        {"preset": "recommended"},
        {"preset": "recommended", "objects": "samples", "cluster": {"k": 3}},
        {"preset": "recommended", "normalize": {"unit": "tpm"}, "select": {"min_value": 1}, "cluster": None},
        {"preset": "recommended", "cluster": {"method": "meanshift"}, "reduce": []},
    ],
)
def test_running_again_unchanged_runs_the_same_recipe(given, kind):
    facts, recipe = TableFacts(kind), parse_recipe(given)
    again = Draft.of(choices_in(recipe), facts).recipe()
    assert fitted_to(again, facts).model_dump() == fitted_to(recipe, facts).model_dump()


def test_the_recommendation_follows_the_kind_and_a_choice_outlasts_it():
    values = edited({"normalize.unit": "none"}, {}, facts=TableFacts("logged")).values
    assert [values[f"normalize.{name}"] for name in ("depth", "log2")] == ["none", ""]
    draft = edited({"normalize.unit": "none"}, {}, facts=TableFacts("logged"))
    assert Draft.of(draft.choices, FACTS).values["normalize.unit"] == "none"


def test_a_clash_is_explained_and_the_upload_is_kept(client):
    page = client.post("/", fields(edited(), {"normalize.unit": "tpm", "table": upload()}))
    assert page.status_code == 422
    assert "would cancel TMM" in page.text
    assert str(Dataset.objects.get().key) in page.text
    assert not Job.objects.exists()


def test_the_only_grouping_is_predicted_known_and_described():
    facts = TableFacts(smallest_groups={"class": 5})
    draft = edited({"evaluate": "on", "markers": "on"}, {}, facts=facts)
    for recipe in (draft.as_shown(), fitted_to(draft.recipe(), facts)):
        assert (recipe.evaluate.target, recipe.label, recipe.markers.of) == ("class", "class", "classes")


def test_the_form_shows_the_protection_and_the_donors_that_are_recommended():
    facts = TableFacts(smallest_groups={"class": 5, "batch": 5}, separable={"batch": ["class"]})
    draft = edited({"normalize.remove_batch": "batch", "normalize.average_by": "class"}, {}, facts=facts)
    assert draft.values["normalize.keep_effect"] == fitted_to(draft.recipe(), facts).normalize.keep_effect == "class"
    given = parse_recipe({"preset": "recommended", "evaluate": {"target": "class"}})
    for draft in (edited({"evaluate": "on"}, {}, facts=facts), Draft.of(choices_in(given), facts)):
        assert draft.recipe().evaluate.find_group


def test_options_are_named_as_on_the_form_and_the_users_text_is_left_alone():
    text = 'The label "read.kind" in clusters.tsv (label) needs read.ignore_rows (cluster.k).'
    assert in_form_words(text) == (
        'The label "read.kind" in clusters.tsv (option “Known classes”) needs “Rows to leave out” '
        "(option “Number of clusters”)."
    )
