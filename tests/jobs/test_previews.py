import pytest

from analytics.recipe import parse_recipe
from analytics.recipe.read import Read
from jobs import submissions
from jobs.datasets import store
from jobs.models import Dataset, Job
from jobs.previews import stored_preview
from jobs.sources import Source
from jobs.worker import previewing
from tests.support.jobs import GUEST, queued_job, run_next, upload
from tests.support.quick import lend_for_quick_tasks


@pytest.fixture
def preview(child, monkeypatch):
    lend_for_quick_tasks(child, monkeypatch)

    def make(datasets, **read):
        previewing.make_preview({role: dataset.pk for role, dataset in datasets.items()}, read)
        return stored_preview(Source(datasets, Read(**read)))

    return make


def test_a_previewed_table_is_not_parsed_again_for_its_sheet_or_its_job(preview, child):
    table = store([upload()], GUEST)
    assert preview({"table": table})["facts"]["genes"] == 30
    table.files[0].path.write_bytes(b"no longer a table")
    datasets = {"table": table, "samples": store([upload(b"sample,group\nc,y\na,x\nb,x\n")], GUEST)}
    assert preview(datasets)["sheet"]["columns"] == [{"name": "group", "cells": ["x", "x", "y"]}]
    submissions.submit(GUEST, datasets, parse_recipe({"normalize": {"average_by": "group"}}))
    assert (run_next(child).folder / "normalized.tsv").read_text().startswith("gene\tx\ty\ng0\t55.0\t30.0\n")


def test_other_options_give_another_preview_and_few_copies_are_kept(preview):
    datasets = {"table": store([upload()], GUEST)}
    assert [preview(datasets, ignore_columns=list(names))["facts"]["samples"] for names in ("", "a", "ab")] == [3, 2, 1]
    assert len(list(datasets["table"].cache.glob("*/values.npy"))) == 2


def test_a_refusal_is_the_preview(preview):
    assert "empty" in preview({"table": store([upload(b"")], GUEST)})["problem"]


def test_an_upload_goes_with_its_last_job():
    first = queued_job()
    second, _ = submissions.submit(GUEST, first.datasets, parse_recipe({}))
    folder = first.table.folder
    submissions.delete(first)
    assert folder.exists()
    submissions.delete(second)
    assert not folder.exists()


def test_an_upload_made_before_logging_in_is_copied_to_the_account(client, owner):
    key = client.post("/submit/upload", {"table": upload()}).json()["key"]
    client.force_login(owner)
    client.post("/", {"table_key": key})
    table = Job.objects.get().table
    assert table.owner == owner
    assert table.files[0].path.read_bytes() == Dataset.objects.get(key=key).files[0].path.read_bytes()


def test_a_sheet_that_has_expired_is_never_dropped_in_silence(client):
    page = client.post("/", {"table": upload(), "samples_key": "0" * 32})
    assert "sample sheet that was uploaded is no longer" in page.text
    assert not Job.objects.exists()
