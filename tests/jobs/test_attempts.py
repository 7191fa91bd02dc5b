import threading
from dataclasses import replace

import psutil
import pytest
from django.db import OperationalError

from jobs import states
from jobs.worker import attempts
from jobs.worker.supervision import Child
from tests.support.instance import ENDLESS, EXAMPLE
from tests.support.jobs import queued_job, run_next


def endless_job():
    return queued_job(recipe=ENDLESS, content=EXAMPLE.read_bytes())


def test_a_result_is_published_with_its_files_and_the_recipe_that_ran(child):
    queued_job()
    job = run_next(child)
    assert job.status == "download"
    assert job.files == {file.name: file.stat().st_size for file in job.folder.iterdir() if file.is_file()}
    assert job.recipe_in_words.startswith("TMM, CPM, log2")


def test_bad_input_is_the_users_error_and_leaves_nothing(child):
    queued_job(content=b"gene\ta\tb\n" + b"g\t1\t2\n" * 30 + b"Actb\t3\tn.d\n")
    job = run_next(child)
    assert (job.status, job.traceback) == ("error", "")
    assert all(word in job.message for word in ("32", "Actb", '"b"', "n.d"))
    assert not job.attempts_folder.exists()


def test_our_failure_says_it_is_ours_and_keeps_the_traceback_from_the_page(child, client):
    queued_job().attempts_folder.write_text("a file where the results' folder should go")
    job = run_next(child)
    assert "Traceback" in job.traceback
    page = client.get(f"/results/{job.public_id}").text
    assert "failure of ours" in page
    assert "Traceback" not in page


def test_the_deadline_ends_a_job_and_the_next_one_runs(child, settings):
    settings.JOB_DEADLINE_SECONDS = 1
    endless_job()
    assert "ran past the 1 second" in run_next(child).message
    settings.JOB_DEADLINE_SECONDS = 600
    queued_job()
    assert run_next(child).status == "download"


def test_the_memory_cap_ends_a_job_for_good(child, settings):
    settings.LIMITS = replace(settings.LIMITS, memory_bytes=1_000_000)
    endless_job()
    job = run_next(child)
    assert job.status == "error"
    assert "1 MB of memory" in job.message


@pytest.mark.parametrize(("is_stopping", "interruptions"), [(False, 1), (True, 0)])
def test_a_killed_child_counts_against_its_job_unless_the_worker_is_stopping(monkeypatch, is_stopping, interruptions):
    before = set(psutil.Process().children())
    child = Child()
    (process,) = set(psutil.Process().children()) - before
    monkeypatch.setattr(states, "heartbeat", lambda *_: process.kill() or True)
    monkeypatch.setattr(attempts, "shutting_down", stopping := threading.Event())
    if is_stopping:
        stopping.set()
    endless_job()
    job = run_next(child)
    child.kill()
    assert (job.status, job.interruptions) == ("queued", interruptions)


def lose_connection_once(monkeypatch, change, *, after_commit):
    real = getattr(states, change)

    def broken(*arguments, **options):
        monkeypatch.setattr(states, change, real)
        if after_commit:
            real(*arguments, **options)
        raise OperationalError("server closed the connection unexpectedly")

    monkeypatch.setattr(states, change, broken)


@pytest.mark.parametrize("after_commit", [False, True])
def test_a_connection_lost_while_publishing_loses_no_result(child, monkeypatch, after_commit):
    lose_connection_once(monkeypatch, "publish", after_commit=after_commit)
    queued_job()
    job = run_next(child)
    assert (job.status, job.attempt) == ("download", 1)
    assert (job.folder / "clusters.tsv").stat().st_size == job.files["clusters.tsv"]


def test_a_connection_lost_while_refusing_loses_no_message(child, monkeypatch):
    lose_connection_once(monkeypatch, "refuse", after_commit=False)
    queued_job(content=b"gene\ta\tb\n" + b"g\t1\t2\n" * 30 + b"Actb\t3\tn.d\n")
    assert "n.d" in run_next(child).message
