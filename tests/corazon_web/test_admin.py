import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from analytics.phrases import in_bytes
from jobs import owning, states
from jobs.disk import size_of
from jobs.models import Job, Worker
from jobs.visitors import Visitor
from jobs.worker import presence
from tests.support.jobs import COUNTS, queued_job, run_next
from tests.support.people import PASSWORD, is_logged_in, token_of

pytestmark = pytest.mark.usefixtures("own_data_folder")


def act(client, page, action):
    return client.post(page, {"action": action}, follow=True)


def test_the_overview_shows_the_queue_in_its_order_and_who_works_on_it(admin_client, owner):
    assert "No worker is running" in admin_client.get("/admin").text
    first, second, third = (queued_job(Visitor(owner)) for _ in range(3))
    newcomer = queued_job()
    presence.report()
    states.claim_next(presence.NAME)
    page = admin_client.get("/admin").text
    assert re.findall(r">(Job \d+)<", page) == [str(job) for job in (first, newcomer, second, third, first)]
    assert presence.NAME in page
    assert "No worker is running" not in page


def test_a_silent_worker_is_shown_so_and_fails_its_health_check(admin_client):
    presence.report()
    call_command("check_worker")
    Worker.objects.update(seen=timezone.now() - timedelta(minutes=5))
    assert "Silent for 5" in admin_client.get("/admin").text
    with pytest.raises(CommandError):
        call_command("check_worker")


def test_a_failure_shows_its_traceback_to_the_admin_alone_and_can_be_retried(admin_client, client, child):
    job, refused = queued_job(), queued_job()
    states.fail(states.claim_next(), "Traceback:\nKeyError: '<b>'")
    states.refuse(states.claim_next(), "Row 3 is not a number.")
    listed = admin_client.get("/admin/jobs", {"kind": "failures"}).text
    assert (f">{job}<" in listed, f">{refused}<" in listed) == (True, False)
    assert "KeyError: &#x27;&lt;b&gt;" in admin_client.get(f"/admin/jobs/{job.pk}").text
    own_page = client.get(f"/results/{job.public_id}").text
    assert ("KeyError" in own_page, f"number {job.pk}" in own_page) == (False, True)
    act(admin_client, f"/admin/jobs/{job.pk}", "retry")
    job = run_next(child)
    assert (job.status, job.attempt, job.message, job.traceback) == ("download", 2, "", "")
    assert "left as it is" in act(admin_client, f"/admin/jobs/{job.pk}", "retry").text


def test_the_admin_finds_cancels_and_deletes_a_job(admin_client, client):
    job = queued_job()
    assert f">{job}<" in admin_client.get("/admin/jobs", {"find": job.public_id.lower()}).text
    act(admin_client, f"/admin/jobs/{job.pk}", "cancel")
    assert "admin of this server cancelled" in client.get(f"/results/{job.public_id}").text
    act(admin_client, f"/admin/jobs/{job.pk}", "delete")
    assert (Job.objects.exists(), job.table.folder.exists()) == (False, False)


def test_the_admin_finds_jobs_by_number_or_by_user(admin_client, owner):
    guests, own = queued_job(), queued_job(Visitor(owner))
    for typed, jobs in {str(guests.pk): [guests], "OWNER": [own], "nobody": []}.items():
        assert re.findall(r">(Job \d+)<", admin_client.get("/admin/jobs", {"find": typed}).text) == list(map(str, jobs))


def test_disk_use_is_listed_by_user_largest_first(admin_client, child, owner, other_user):
    queued_job(Visitor(owner))
    finished = run_next(child)
    queued_job(Visitor(other_user))
    rows = admin_client.get("/admin/users").text.split("<tr>")[3:5]
    assert (">owner<" in rows[0], in_bytes(size_of(finished.folder) + len(COUNTS)) in rows[0]) == (True, True)
    assert (">other<" in rows[1], in_bytes(len(COUNTS)) in rows[1]) == (True, True)


def test_an_added_user_chooses_their_password_through_a_link(admin_client, client, settings):
    settings.ALLOWS_SIGN_UP = False
    link = re.search(r"/account/reset/[^<]+", admin_client.post("/admin/users", {"username": "student"}).text)[0]
    assert "already exists" in admin_client.post("/admin/users", {"username": "Student"}).text
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert is_logged_in(client)
    assert client.get("/admin").status_code == 403


def test_a_disabled_user_can_use_neither_session_token_nor_link(admin_client, client, owner):
    client.force_login(owner)
    page, token = f"/admin/users/{owner.pk}", token_of(owner)
    link = re.search(r"/account/reset/[^<]+", act(admin_client, page, "link").text)[0]
    assert Client().get(link).status_code == 302
    shared = f"/results/{owning.share(queued_job(Visitor(owner)))}"
    act(admin_client, page, "disable")
    assert Client().get(shared).status_code == 404
    assert (is_logged_in(client), client.get("/api/v1/jobs", headers=token).status_code) == (False, 401)
    assert "has been used" in Client().get(link).text


def test_an_admin_deletes_others_but_cannot_lock_themselves_out(admin_client, admin_user, owner):
    queued_job(Visitor(owner))
    for action in ("disable", "demote", "delete"):
        act(admin_client, f"/admin/users/{admin_user.pk}", action)
    act(admin_client, f"/admin/users/{owner.pk}", "delete")
    assert list(User.objects.values_list("username", "is_active", "is_superuser")) == [("admin", True, True)]
    assert not Job.objects.exists()
