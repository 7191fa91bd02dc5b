import smtplib
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import clear_script_prefix
from django.utils import timezone

from analytics.recipe import parse_recipe
from jobs import notices, states, submissions
from jobs.models import Act, Dataset, Job
from jobs.visitors import Visitor
from tests.support.jobs import COUNTS, queued_job, run_next, upload
from tests.support.people import bearer, token_of

JOBS = "/api/v1/jobs"


def test_jobs_are_renamed_and_found_by_name_method_or_status(client, owner, other_user):
    liver, heart = (queued_job(Visitor(owner), {"cluster": {"method": it}}) for it in ("kmeans", "meanshift"))
    foreign = queued_job(Visitor(other_user))
    client.force_login(owner)
    client.post(f"/results/{liver.public_id}/rename", {"name": " Liver, 100% <knockout> (Ácido)\n"})
    assert "cannot be empty" in client.post(f"/results/{liver.public_id}/rename", {"name": " "}, follow=True).text
    states.cancel(heart)
    token = token_of(owner)
    for typed, jobs in {
        "KNOCKOUT liver": [liver],
        "%": [liver],
        "(ácido": [liver],
        "ACIDO": [liver],
        "a\u0301cido": [liver],
        "á.ido": [],
        "shift": [heart],
        "cancelled": [heart],
        "cancel": [],
        heart.public_id.lower(): [heart],
        foreign.public_id: [],
        "\0 x": [],
    }.items():
        page = client.get("/results", {"find": typed}).text
        assert [job for job in Job.objects.all() if f"/results/{job.public_id}" in page] == jobs
        listed = client.get(JOBS, {"find": typed}, headers=token).json()["jobs"]
        assert [job["id"] for job in listed] == [job.public_id for job in jobs]
    assert client.get(f"{JOBS}/{liver.public_id}", headers=token).json()["name"] == "Liver, 100% <knockout> (Ácido)"


def test_a_link_reads_until_it_is_revoked_and_a_new_one_is_another(client, child, owner):
    queued_job(Visitor(owner))
    address, token = f"{JOBS}/{run_next(child).public_id}/link", token_of(owner)
    link = client.post(address, headers=token).json()
    assert client.post(address, headers=token).json() == link
    assert "shared with you" in client.get(link["url"]).text
    assert client.get(f"{JOBS}/{link['id']}/files/clusters.tsv").status_code == 200
    client.delete(address, headers=token)
    assert client.post(address, headers=token).json() != link
    assert client.get(link["url"]).status_code == 404


def test_a_claimed_job_is_private_does_not_expire_and_has_its_own_upload(client, owner):
    key = client.post("/submit/upload", {"table": upload()}).json()["key"]
    claimed, left = (client.post("/", {"table_key": key}).url for _ in range(2))
    assert client.post(f"{claimed}/claim").url.startswith("/login")
    client.force_login(owner)
    client.post(f"{claimed}/claim")
    assert [Client().get(page).status_code for page in (claimed, left)] == [404, 200]
    job = Job.objects.get(owner=owner)
    assert (job.expires, job.table.owner, job.table.files[0].path.read_bytes()) == (None, owner, COUNTS)
    client.post(f"{left}/claim")
    assert list(Dataset.objects.values_list("owner", "browser", "network")) == [(owner.pk, "", "")] * 2


def test_a_script_claims_with_the_key_which_then_stops_working(client, owner):
    accepted, token = client.post(JOBS, {"table": upload()}).json(), token_of(owner)
    address, as_found = f"{JOBS}/{accepted['id']}", Job.objects.get()
    assert client.post(f"{address}/claim", {"key": "key_0"}, headers=token).status_code == 403
    assert client.post(f"{address}/claim", {"key": accepted["key"]}, headers=token).status_code == 200
    assert client.delete(address, headers=bearer(accepted["key"])).status_code == 404
    # As when expiry had found it a moment before the claim.
    submissions.delete(as_found)
    assert Job.objects.get().table.folder.exists()


@pytest.fixture
def notified(owner, with_email):
    owner.email = "owner@example.org"
    owner.save()
    job = queued_job(Visitor(owner))
    return submissions.submit(Visitor(owner), job.datasets, parse_recipe({}), "Liver\nBcc: x", notify=True)[0]


def test_one_email_comes_when_the_job_ends_and_only_on_request(notified, child, mailoutbox, settings, request):
    settings.FORCE_SCRIPT_NAME = "/corazon"
    request.addfinalizer(clear_script_prefix)
    run_next(child)
    notices.send_notices()
    assert not mailoutbox
    run_next(child)
    notices.send_notices()
    notices.send_notices()
    (mail,) = mailoutbox
    assert (mail.subject, mail.recipients()) == ("Your CORAZON job is ready", ["owner@example.org"])
    assert f"https://lab.example.org/corazon/results/{notified.public_id}" in mail.body
    assert "Liver" not in mail.body


def test_an_email_outlasts_a_silent_mail_server_for_a_day(notified, mailoutbox, monkeypatch):
    tries = []

    def refuse(*_):
        tries.append(1)
        raise smtplib.SMTPServerDisconnected

    states.cancel_as_admin(notified)
    with monkeypatch.context() as patch:
        patch.setattr(notices, "send_mail", refuse)
        for _ in range(10):
            notices.send_notices()
    assert len(tries) == notices.FAILURES_PER_HOUR
    Act.objects.update(at=timezone.now() - timedelta(hours=1))
    notices.send_notices()
    assert [mail.subject for mail in mailoutbox] == ["Your CORAZON job was cancelled"]
    Job.objects.update(notify=True, finished=timezone.now() - timedelta(days=2))
    notices.send_notices()
    assert len(mailoutbox) == 1


@pytest.mark.parametrize(("code", "sent_later"), [(450, 1), (550, 0)])
def test_a_greylisted_email_is_tried_again_in_an_hour(notified, mailoutbox, monkeypatch, code, sent_later):
    def refuse(*_):
        raise smtplib.SMTPRecipientsRefused({"owner@example.org": (code, b"No")})

    states.cancel_as_admin(notified)
    with monkeypatch.context() as patch:
        patch.setattr(notices, "send_mail", refuse)
        notices.send_notices()
    notices.send_notices()
    assert not mailoutbox
    Act.objects.update(at=timezone.now() - timedelta(hours=1))
    notices.send_notices()
    assert len(mailoutbox) == sent_later


def test_the_wish_can_be_changed_while_the_job_waits(client, notified):
    client.force_login(notified.owner)
    for form, wanted in (({}, False), ({"notify": ""}, True)):
        page = client.post(f"/results/{notified.public_id}/notify", form, follow=True).text
        assert ("You will get an e-mail" in page) == wanted


def test_an_email_that_cannot_be_sent_is_refused_at_once(client, owner, with_email):
    answer = client.post(JOBS, {"table": upload(), "notify": "true"}, headers=token_of(owner))
    assert (answer.status_code, Dataset.objects.exists()) == (422, False)
    assert "Account page" in answer.json()["message"]
