import pytest
from django.test import Client
from django.urls import reverse

from jobs import urls
from jobs.models import Job
from jobs.visitors import Visitor
from tests.support.jobs import compared_job, queued_job, run_next, upload

# The method and the other parts of the address of every route that names a job.
JOB_ROUTES = {
    "job": ("get", []),
    "job-status": ("get", []),
    "job-file": ("get", ["normalized.tsv"]),
    "job-figure": ("get", ["pca"]),
    "job-export": ("get", ["pca.svg"]),
    "job-names": ("get", ["genes"]),
    "job-gene": ("get", []),
    "job-selection": ("post", []),
    "job-cluster-selection": ("post", []),
    "job-table": ("get", ["comparison"]),
    "job-cluster-significant": ("post", []),
    "job-keep-k": ("post", []),
    "job-save-view": ("post", []),
    "job-delete-view": ("post", []),
    "job-again": ("get", []),
    "job-cancel": ("post", []),
    "job-delete": ("post", []),
}
STATUSES = {"job-export": 202}
CHANGING = {"job-again", "job-cancel", "job-delete"}
CHANGING |= {"job-cluster-significant", "job-cluster-selection", "job-keep-k", "job-save-view", "job-delete-view"}


def call(client, route, job):
    method, parts = JOB_ROUTES[route]
    return getattr(client, method)(reverse(route, args=[job.public_id, *parts]), {"id": "g1"})


def test_every_route_that_names_a_job_is_tested_here():
    assert {route.name for route in urls.urlpatterns if "job_id" in str(route.pattern)} == set(JOB_ROUTES)


@pytest.mark.parametrize("route", JOB_ROUTES)
def test_a_users_job_is_invalid_to_everyone_else(client, child, owner, other_user, route):
    compared_job(Visitor(owner))
    job = run_next(child)
    assert call(client, route, job).status_code == 404
    client.force_login(other_user)
    assert call(client, route, job).status_code == 404
    client.force_login(owner)
    assert call(client, route, job).status_code in (STATUSES.get(route, 200), 302)


@pytest.mark.parametrize("route", JOB_ROUTES)
def test_a_guests_id_lets_anyone_read_but_not_change(client, child, route):
    compared_job()
    assert call(client, route, run_next(child)).status_code == (403 if route in CHANGING else STATUSES.get(route, 200))


def test_a_browser_lists_and_controls_its_own_guest_jobs(client):
    client.post("/", {"table": upload(), "name": "<b>mine</b>"})
    job = Job.objects.get()
    assert "&lt;b&gt;mine" in client.get("/results").text
    assert job.public_id not in Client().get("/results").text
    call(client, "job-cancel", job)
    assert "Cancelled" in call(client, "job", job).text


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
    headers = call(client, "job", queued_job()).headers
    expected = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex", "Referrer-Policy": "same-origin"}
    assert {name: headers[name] for name in expected} == expected


def test_forms_need_the_csrf_token():
    assert Client(enforce_csrf_checks=True).post("/", {"table": upload()}).status_code == 403


def test_an_upload_cannot_be_used_from_another_browser(client):
    key = client.post("/submit/upload", {"table": upload()}).json()["key"]
    assert Client().post("/", {"table_key": key}).status_code == 422
    assert client.post("/", {"table_key": key}).status_code == 302
