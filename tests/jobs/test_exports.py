import subprocess
import sys
import time
from datetime import timedelta

import pytest

from analytics.export.offers import offered
from jobs import exports, slots, submissions, tasks
from jobs.housekeeping import clear_expired
from jobs.visitors import Visitor
from jobs.worker import exporting, quick
from jobs.worker.supervision import Child
from tests.support.jobs import queued_job, run_next
from tests.support.quick import lend_for_quick_tasks


@pytest.fixture
def job(child):
    queued_job()
    return run_next(child)


@pytest.fixture
def published(child, monkeypatch):
    """The messages that were sent. Each is worked on at once."""
    messages = []
    lend_for_quick_tasks(child, monkeypatch)
    monkeypatch.setattr(tasks.export, "apply_async", lambda it: (messages.append(it), exporting.make_export(*it)))
    return messages


@pytest.fixture
def fetch(client, job, published):
    def ask_twice(name, **query):
        address = f"/api/v1/jobs/{job.public_id}/exports/{name}"
        first = client.get(address, query)
        return client.get(address, query) if first.status_code == 202 else first

    return ask_twice


def test_a_figure_is_made_once_with_its_choices_and_settings_outside_the_result(fetch, job, published):
    before = sorted(job.folder.rglob("*"))
    for _ in range(2):
        response = fetch("heatmap.svg", rows="0-5", title="My <title>")
    svg = response.getvalue().decode()
    assert (">My &lt;title&gt;<" in svg, svg.count(">g")) == (True, 5)
    assert response["Content-Disposition"] == 'attachment; filename="heatmap.svg"'
    assert (response["Content-Type"], response["X-Content-Type-Options"]) == ("image/svg+xml", "nosniff")
    assert len(published) == 1
    assert job.public_id not in str(published)
    assert sorted(job.folder.rglob("*")) == before
    submissions.delete(job)
    assert not job.folder.parent.exists()


def test_a_plain_link_waits_on_a_page_that_asks_again(client, job, published):
    page = client.get(f"/results/{job.public_id}").text
    assert all(f"/results/{job.public_id}/exports/{name}" in page for name in offered(job.files))
    waiting, ready = (client.get(f"/results/{job.public_id}/exports/tree.nwk") for _ in range(2))
    assert (waiting.status_code, 'http-equiv="refresh"' in waiting.text) == (202, True)
    assert ready.getvalue().strip().endswith(b";")


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ({"width": "5000"}, "width should be less than or equal to 1000"),
        ({"dpi": "many"}, "dpi should be a valid integer"),
        ({"low": "nan"}, "low should be"),
        ({"low": "2", "high": "1"}, "start below"),
        ({"low": "7"}, "Set both ends"),
        ({"fontsize": "9"}, "Did you mean font_size?"),
        ({"width": "40", "height": "30", "font_size": "24"}, "no room"),
        ({"width": "1000", "height": "1000", "dpi": "1200"}, "million pixels"),
    ],
)
def test_unusable_settings_are_refused_by_name(fetch, query, named):
    response = fetch("heatmap.png", **query)
    assert response.status_code == 422
    assert named in response.json()["message"]


def test_an_unknown_name_is_answered_with_those_that_exist(fetch, published):
    for name in ("umap.svg", "heatmap.gif", "heatmap", "..svg", "x" * 300 + ".svg"):
        response = fetch(name)
        assert response.status_code == 404
        assert "heatmap, " in response.json()["message"]
    assert published == []


def test_the_api_exports_neither_an_unfinished_job_nor_anothers(client, child, owner):
    private = queued_job(Visitor(owner))
    run_next(child)
    for job in (private, queued_job()):
        assert client.get(f"/api/v1/jobs/{job.public_id}/exports/heatmap.svg").status_code == 404


def test_an_export_past_the_size_cap_is_not_kept(fetch, job, monkeypatch):
    monkeypatch.setattr(exporting, "MOST_BYTES", 1000)
    assert "larger than the 1 kB" in fetch("pca.svg").json()["message"]
    assert sum(file.stat().st_size for file in (job.attempts_folder / exports.CACHE).iterdir()) < 1000


def test_an_export_past_the_deadline_is_given_up_and_tried_again_later(fetch, child, monkeypatch):
    with monkeypatch.context() as hurried:
        hurried.setattr(quick, "DEADLINE_SECONDS", 0)
        lend_for_quick_tasks(cold := Child(), hurried)
        message = fetch("pca.svg").json()["message"]
        cold.kill()
    assert "more time" in message
    later = time.time() + exports.SECONDS_OF_FAILURE + slots.PATIENCE_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert fetch("pca.svg").status_code == 200


def test_a_job_keeps_only_its_latest_exports_and_not_for_long(fetch, job, published, monkeypatch):
    monkeypatch.setattr(exports, "MOST_KEPT", 2)
    for title in "abcc":
        fetch("scree.svg", title=title)
    cache = job.attempts_folder / exports.CACHE
    assert (len(published), len(list(cache.glob("*.file")))) == (3, 2)
    monkeypatch.setattr("jobs.housekeeping.A_DAY", timedelta(0))
    clear_expired()
    assert (cache.exists(), job.folder.exists()) == (False, True)


def test_the_site_does_not_load_matplotlib():
    script = "import sys, corazon_web.wsgi, corazon_web.urls; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert ("jobs.exports" in loaded, "matplotlib" in loaded) == (True, False)
