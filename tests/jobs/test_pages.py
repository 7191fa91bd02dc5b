from django.test import Client

from jobs.models import Job
from jobs.visitors import Visitor
from tests.support.jobs import queued_job, upload


def test_a_browser_lists_and_controls_its_own_guest_jobs(client):
    client.post("/", {"table": upload(), "name": "<b>mine</b>"})
    job = Job.objects.get()
    assert "&lt;b&gt;mine" in client.get("/results").text
    assert job.public_id not in Client().get("/results").text
    client.post(f"/results/{job.public_id}/cancel")
    assert "Cancelled" in client.get(f"/results/{job.public_id}").text


def test_the_box_takes_a_pasted_address(client):
    page = f"/results/{queued_job().public_id}"
    assert client.get("/results", {"id": f" http://example.org{page.lower()} "}).url == page


def test_a_users_jobs_are_paged_newest_first(client, owner):
    jobs = [queued_job(Visitor(owner)) for _ in range(21)]
    client.force_login(owner)
    first, second = (client.get("/results", {"page": page}).text for page in (1, 2))
    assert [job.public_id in first for job in jobs] == [False] + [True] * 20
    assert jobs[0].public_id in second


def test_pages_stay_out_of_caches_and_referrers(client):
    headers = client.get(f"/results/{queued_job().public_id}").headers
    expected = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex", "Referrer-Policy": "same-origin"}
    assert {name: headers[name] for name in expected} == expected


def test_forms_need_the_csrf_token():
    assert Client(enforce_csrf_checks=True).post("/", {"table": upload()}).status_code == 403


def test_an_upload_cannot_be_used_from_another_browser(client):
    key = client.post("/submit/upload", {"table": upload()}).json()["key"]
    assert Client().post("/", {"table_key": key}).status_code == 422
    assert client.post("/", {"table_key": key}).status_code == 302
