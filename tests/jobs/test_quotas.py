import shutil
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db.models import F
from django.test import Client

from jobs import quotas, states
from jobs.models import Act, Dataset, Job
from jobs.visitors import Visitor
from tests.support.jobs import COUNTS, queued_job, run_next, upload
from tests.support.people import token_of

JOBS = "/api/v1/jobs"


def submit(client, headers=None, **request):
    return client.post(JOBS, {"table": upload()}, headers=headers, **request)


def test_results_count_towards_storage_and_deleting_frees_it(client, child, owner, other_user, settings):
    settings.USER_STORAGE_BYTES, token = 3 * len(COUNTS), token_of(owner)
    job_id = submit(client, token).json()["id"]
    run_next(child)
    refused = submit(client, token)
    assert (refused.status_code, "Delete jobs" in refused.json()["message"]) == (413, True)
    assert submit(client, token_of(other_user)).status_code == 202
    client.delete(f"{JOBS}/{job_id}", headers=token)
    assert submit(client, token).status_code == 202


def test_one_waiting_job_too_many_is_refused_and_leaves_nothing(client, owner, settings):
    settings.MOST_WAITING_JOBS, token = 2, token_of(owner)
    answers = [submit(client, token) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [202, 202, 429]
    assert "at most 2 unfinished jobs for one account" in answers[2].json()["message"]
    assert Dataset.objects.count() == 2
    states.cancel(Job.objects.first())
    assert submit(client, token).status_code == 202


def test_the_form_tells_of_a_limit_and_keeps_the_upload(client, settings):
    settings.MOST_WAITING_JOBS = 1
    client.post("/", {"table": upload()})
    page = client.post("/", {"table": upload()}).text
    assert "at most 1 unfinished job for one guest" in page
    assert str(Dataset.objects.last().key) in page


def test_a_rate_says_how_long_to_wait_and_then_lets_go(client, owner, settings):
    settings.JOBS_PER_HOUR, token = 2, token_of(owner)
    submit(client, token), submit(client, token)
    Act.objects.update(at=F("at") - timedelta(minutes=45))
    refused = submit(client, token)
    assert (refused.status_code, "again in 15 minutes" in refused.json()["message"]) == (429, True)
    Act.objects.update(at=F("at") - timedelta(minutes=16))
    assert submit(client, token).status_code == 202


@pytest.mark.parametrize(
    ("address", "same", "another"),
    [("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"), ("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1")],
)
def test_clearing_cookies_gains_a_guest_no_more_than_the_address_has(settings, address, same, another):
    settings.MOST_WAITING_JOBS = 1
    for _ in range(quotas.ADDRESS_FACTOR):
        assert Client().post("/", {"table": upload()}, REMOTE_ADDR=address).status_code == 302
    assert "the guests at one address" in submit(Client(), REMOTE_ADDR=same).json()["message"]
    assert submit(Client(), REMOTE_ADDR=another).status_code == 202


def test_the_defaults_let_a_class_of_thirty_work_behind_one_address(settings):
    """Each has, within an hour, 50 jobs, 20 of them still waiting, and 1 GB stored."""
    everyone = quotas.allowances(Visitor(network="a classroom"))[0]
    assert everyone.storage >= 30 * 10**9
    assert everyone.factor * settings.MOST_WAITING_JOBS >= 30 * 20
    assert everyone.factor * settings.JOBS_PER_HOUR >= 30 * 50


def test_uploads_stop_before_the_disk_is_quite_full(client, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=10**12, free=10**8))
    assert (submit(client).status_code, client.get("/healthz").status_code) == (507, 503)


def test_with_guests_off_only_users_submit_and_earlier_jobs_still_open(client, owner, settings):
    earlier = queued_job()
    settings.ALLOWS_GUESTS = False
    assert [client.get(page).url for page in ("/", "/tools")] == ["/login?next=/", "/login?next=/tools"]
    for page in ("/", "/submit/upload", "/submit/check", "/tools", "/tools/tests"):
        assert client.post(page, {"table": upload()}).status_code == 403
    for call in (JOBS, "/api/v1/tools/score", "/api/v1/tools/tests/z"):
        assert client.post(call, {"table": upload()}).status_code == 401
    assert Dataset.objects.count() == 1
    assert client.get(f"/results/{earlier.public_id}").status_code == 200
    assert submit(client, token_of(owner)).status_code == 202
