from datetime import timedelta

from django.utils import timezone

from jobs.datasets import store
from jobs.housekeeping import clear_expired
from jobs.models import Dataset, Job
from jobs.visitors import Visitor
from tests.support.jobs import GUEST, queued_job, run_next, upload


def clear_after(monkeypatch, days):
    later = timezone.now() + timedelta(days=days)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: later)
        clear_expired()


def test_a_guests_job_goes_after_thirty_days_and_a_users_stays(child, owner, monkeypatch):
    guests, users = queued_job(), queued_job(Visitor(owner))
    assert run_next(child).folder.exists()
    clear_after(monkeypatch, 29)
    assert Job.objects.count() == 2
    clear_after(monkeypatch, 31)
    assert list(Job.objects.all()) == [users]
    assert [folder.exists() for folder in (guests.attempts_folder, guests.table.folder, users.table.folder)] == [
        False,
        False,
        True,
    ]


def test_an_upload_that_never_became_a_job_goes_after_a_day(monkeypatch):
    dataset = store([upload()], GUEST)
    clear_after(monkeypatch, 0.9)
    assert dataset.folder.exists()
    clear_after(monkeypatch, 1.1)
    assert not dataset.folder.exists()
    assert not Dataset.objects.exists()


def test_files_that_a_broken_off_deletion_left_go_after_a_day(child, owner, monkeypatch):
    queued_job(Visitor(owner)), queued_job(Visitor(owner))
    kept, deleted = run_next(child), run_next(child)
    folders = [folder for job in (kept, deleted) for folder in (job.folder, job.table.folder)]
    Job.objects.filter(pk=deleted.pk).delete()
    Dataset.objects.filter(pk=deleted.table_id).delete()
    clear_after(monkeypatch, 0.9)
    assert all(folder.exists() for folder in folders)
    clear_after(monkeypatch, 1.1)
    assert [folder.exists() for folder in folders] == [True, True, False, False]


def test_an_expired_job_is_invalid_even_before_a_worker_has_cleared_it(client):
    page = f"/results/{queued_job().public_id}"
    Job.objects.update(expires=timezone.now())
    assert client.get(page).status_code == 404


def test_a_session_lasts_as_long_as_a_guests_job_once_it_has_one(client):
    assert client.get("/").cookies["corazon_session"]["max-age"] == 24 * 3600
    assert client.post("/", {"table": upload()}).cookies["corazon_session"]["max-age"] == 30 * 24 * 3600
