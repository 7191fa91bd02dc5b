from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from analytics.recipe.read import Read
from jobs import submissions
from jobs.datasets import store
from jobs.models import Dataset, Job
from jobs.sources import Source
from tests.support.jobs import GUEST, run_next, upload

GMT = "".join(
    f"{name}\tna\t" + "\t".join(f"G{n}" for n in range(at, at + 12)) + "\n" for name, at in (("a", 0), ("b", 18))
)


def manage(*arguments):
    call_command("gene_sets", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


def submit(client, **fields):
    return client.post("/api/v1/jobs", {"table": upload()} | fields)


@pytest.fixture
def gmt(tmp_path):
    (tmp_path / "sets.gmt").write_text(GMT)
    return tmp_path / "sets.gmt"


def test_a_job_outlives_its_collection_and_agrees_with_an_upload(client, child, gmt):
    assert "2 sets" in manage("add", "Mouse paths", gmt)
    assert manage("list").startswith("Mouse paths\t")
    assert client.get("/api/v1/collections").json() == ["Mouse paths"]
    submit(client, collection="Mouse paths")
    submit(client, gene_sets=upload(GMT.encode(), "own.gmt"))
    manage("remove", "Mouse paths")
    assert manage("list").startswith("No gene sets")
    named, uploaded = run_next(child), run_next(child)
    assert "\ta\t" in (named.folder / "enrichment.tsv").read_text() == (uploaded.folder / "enrichment.tsv").read_text()
    assert named.recipe_in_words.endswith('; enrichment in the gene sets "Mouse paths"')
    assert "own.gmt" in (uploaded.folder / "summary.json").read_text()
    submissions.delete(named)
    assert Dataset.objects.count() == 2


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a/b", GMT, "cannot name"), ("ok", "Actb\nWap\n", "one column"), ("ok", "a\t\tActb\tWap\n", "10 genes")],
)
def test_a_bad_collection_is_not_installed(gmt, name, content, message):
    gmt.write_text(content)
    with pytest.raises(CommandError, match=message):
        manage("add", name, gmt)
    assert manage("list").startswith("No gene sets")


def test_the_api_refuses_what_cannot_work_and_stores_nothing(client, gmt):
    manage("add", "paths", gmt)
    for fields, message in [
        ({"collection": "other"}, 'This server has "paths"'),
        ({"collection": "paths", "gene_sets": upload()}, "either"),
        ({"gene_sets": "paths"}, "field collection"),
        ({"collection": "paths", "recipe": "{}"}, "no clustering"),
        ({"collection": "paths", "recipe": '{"preset": "recommended", "cluster": null}'}, "no clustering"),
        ({"gene_sets": upload(), "recipe": '{"preset": "recommended", "objects": "samples"}'}, "groups the samples"),
    ]:
        answer = submit(client, **fields)
        assert (answer.status_code, message in answer.json()["message"]) == (422, True)
    assert not Dataset.objects.exists()


def test_a_collection_can_be_chosen_without_a_script(client, gmt):
    manage("add", "paths", gmt)
    assert '<option value="paths">' in client.get("/").text
    client.post("/", {"table": upload(), "collection": "paths"})
    assert Job.objects.get().gene_sets.files[0].path.read_text() == GMT


def test_gene_sets_cost_neither_a_parse_nor_a_preview():
    table = {"table": store([upload()], GUEST)}
    plain, with_sets = Source(table, Read()), Source(table | {"gene_sets": store([upload()], GUEST)}, Read())
    assert (plain.key, plain.for_child()["parsed"]) == (with_sets.key, with_sets.for_child()["parsed"])
