import json

import pandas as pd
import pytest
from django.urls import reverse

from jobs import submissions
from jobs.models import Job
from jobs.visitors import Visitor
from tests.support.jobs import COUNTS, queued_job, run_next


@pytest.fixture
def job(client, child, owner):
    queued_job(Visitor(owner), content=COUNTS.replace(b"g3\t", b"=1+1\t"))
    client.force_login(owner)
    return run_next(child)


def post(client, route, job, **data):
    return client.post(reverse(route, args=[job.public_id]), data, follow=True)


def table(job, name):
    return pd.read_table(job.folder / f"{name}.tsv", index_col=0)


def test_keeping_a_k_cuts_the_stored_tree(client, child, job):
    # Heights that no clustering would give show whose tree the new job used.
    marked = table(job, "tree").assign(height=lambda tree: tree["height"] + 100)
    marked.to_csv(job.folder / "tree.tsv", sep="\t")
    post(client, "job-keep-k", job, k=3)
    derived = run_next(child)
    assert table(derived, "clusters")["cluster"].max() == 3
    assert json.loads((derived.folder / "recipe.json").read_bytes())["cluster"]["k"] == 3
    pd.testing.assert_frame_equal(table(derived, "tree"), marked)


def test_the_tree_is_built_again_if_its_job_has_gone(client, child, job):
    tree = table(job, "tree")
    post(client, "job-keep-k", job, k=3)
    submissions.delete(job)
    pd.testing.assert_frame_equal(table(run_next(child), "tree"), tree)


@pytest.mark.parametrize("k", ["0", "31", "x", ""])
def test_a_k_that_the_tree_lacks_is_refused(client, job, k):
    assert "cannot be cut into that many" in post(client, "job-keep-k", job, k=k).text
    assert Job.objects.count() == 1


def test_a_selection_is_clustered_by_itself(client, child, job):
    assert "Select at least 4 genes" in post(client, "job-cluster-selection", job, members="1,2").text
    post(client, "job-cluster-selection", job, members="0,3,5,7,20,29,999")
    assert table(run_next(child), "clusters").index.tolist() == ["g0", "'=1+1", "g5", "g7", "g20", "g29"]


def test_a_selection_downloads_as_its_rows_of_the_clusters(client, job):
    rows = (job.folder / "clusters.tsv").read_text().splitlines()
    assert post(client, "job-selection", job, members="3,1").text.splitlines() == [rows[0], rows[2], rows[4]]


def test_a_view_is_saved_replaced_and_deleted(client, job):
    post(client, "job-save-view", job, name="<b>mine</b>", state="gene=g1")
    page = post(client, "job-save-view", job, name="<b>mine</b>", state='gene=g2&x="').text
    assert '<a href="#gene=g2&amp;x=&quot;">&lt;b&gt;mine&lt;/b&gt;</a>' in page
    assert job.saved_views.count() == 1
    assert "cannot be saved" in post(client, "job-save-view", job, name="bad", state="a\nb").text
    post(client, "job-delete-view", job, name="<b>mine</b>")
    assert job.saved_views.count() == 0
