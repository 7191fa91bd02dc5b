import io
import zipfile
from dataclasses import replace

import pytest

from jobs.models import Dataset, Job
from jobs.visitors import Visitor
from tests.support.jobs import queued_job, run_next, upload
from tests.support.people import bearer, token_of

JOBS = "/api/v1/jobs"


def submit(client, headers=None, **fields):
    return client.post(JOBS, {"table": upload(), "recipe": "{}"} | fields, headers=headers)


def test_a_guest_submits_polls_and_downloads(client, child):
    accepted = submit(client, recipe='{"normalize": {"unit": "cpm"}}')
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")
    address = f"{JOBS}/{accepted.json()['id']}"
    assert client.get(f"{address}/files/normalized.tsv").status_code == 404
    run_next(child)
    state = client.get(address).json()
    assert (state["status"], state["progress"]) == ("download", 1)
    files = {name: client.get(f"{address}/files/{name}").getvalue() for name in state["files"]}
    assert files["normalized.tsv"].startswith(b"gene\ta\tb\tc\n")
    with zipfile.ZipFile(io.BytesIO(client.get(f"{address}/files/results.zip").getvalue())) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files
    assert not any(accepted.json()["id"].encode() in content for content in files.values())


def test_an_id_is_read_in_any_case_and_with_stray_spaces(client):
    job_id = submit(client).json()["id"]
    assert client.get(f"{JOBS}/ {job_id[:7].lower()} {job_id[7:]} ").json()["id"] == job_id


def test_another_users_job_answers_like_one_that_does_not_exist(client, owner, other_user):
    as_owner = token_of(owner)
    address = f"{JOBS}/{submit(client, as_owner).json()['id']}"
    assert client.get(address, headers=as_owner).status_code == 200
    answers = [client.get(address), client.get(address, headers=token_of(other_user)), client.get(f"{JOBS}/nothing")]
    assert [(answer.status_code, answer.json()) for answer in answers] == [(404, {"status": "invalid"})] * 3


def test_cookies_mean_nothing_to_the_api(client, owner):
    client.force_login(owner)
    assert client.get(f"{JOBS}/{queued_job(Visitor(owner)).public_id}").status_code == 404


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer ", "Basic abc", f"Bearer key_{'0' * 40}"])
def test_a_wrong_token_never_becomes_a_guest_job(client, header):
    assert submit(client, {"Authorization": header}).status_code == 401
    assert not Job.objects.exists()


def test_cancelling_and_deleting_take_the_key(client, settings):
    job, another = submit(client).json(), submit(client).json()
    address = f"{JOBS}/{job['id']}"
    for headers in (None, bearer(another["key"])):
        assert client.post(f"{address}/cancel", headers=headers).status_code == 403
        assert client.delete(address, headers=headers).status_code == 403
    assert client.post(f"{address}/cancel", headers=bearer(job["key"])).json()["status"] == "cancelled"
    assert client.delete(address, headers=bearer(job["key"])).status_code == 204
    assert client.get(address).status_code == 404
    assert len(list((settings.DATA_DIR / "datasets").iterdir())) == 1


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"recipe": '{"normalize": {"dept": "tmm"}}'}, "normalize.dept"),
        ({"recipe": "{not json"}, "JSON"),
        ({"recipe": upload(b'{"seed": -1}', "recipe.json")}, "seed"),
        ({"recipe": '{"label": "a\\u0000"}'}, "NUL"),
        ({"table": "text in place of a file"}, "table"),
        ({"recipie": "{}"}, "recipie"),
    ],
)
def test_a_bad_request_is_refused_by_name_and_stores_nothing(client, fields, named):
    answer = submit(client, **fields)
    assert answer.status_code == 422
    assert named in answer.json()["message"]
    assert not Dataset.objects.exists()


def test_an_upload_past_the_limit_is_refused(client, settings):
    settings.LIMITS = replace(settings.LIMITS, upload_bytes=1_000_000)
    assert submit(client, table=upload(b"x" * 1_000_000)).status_code == 202
    answer = submit(client, table=upload(b"x" * 2_000_000))
    assert answer.status_code == 413
    assert "at most 1 MB" in answer.json()["message"]


@pytest.mark.parametrize("address", ["/", "/api/v1/jobs"])
def test_too_many_files_are_refused_with_the_way_out(client, settings, address):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    answer = client.post(address, {"table": [upload() for _ in range(3)]})
    assert (answer.status_code, "zip" in answer.json()["message"]) == (413, True)


def test_an_uploads_name_never_becomes_a_path(client, settings):
    submit(client, table=upload(name="../../escape.tsv"))
    assert [path.name for path in settings.DATA_DIR.parent.rglob("*") if path.is_file()] == ["0"]


@pytest.mark.parametrize("name", ["views", "..", "..%2F..%2F..%2Fsecret_key", "%00"])
def test_only_listed_files_are_served(client, child, name):
    queued_job()
    assert client.get(f"{JOBS}/{run_next(child).public_id}/files/{name}").status_code == 404


def test_the_schema_describes_the_recipe(client):
    schemas = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert schemas["Normalize"]["properties"]["depth"]["enum"] == ["none", "tmm", "mrn"]


def test_a_second_table_is_labelled(client, child):
    table = b"gene,a,b,c,d,e,f\ng1,1.1,1.3,0.9,8.2,8.4,7.9\ng2,5.5,5.1,5.2,5.4,5.3,5.0\n"
    job = submit(
        client,
        table=upload(table),
        samples=upload(b"sample,state\na,low\nb,low\nc,low\nd,high\ne,high\nf,high\n"),
        to_label=upload(b"gene,x,y\ng2,5.2,5.3\ng1,9.1,0.5\n"),
        recipe='{"objects": "samples", "evaluate": {"target": "state", "scheme": "loo"}}',
    ).json()
    run_next(child)
    rows = client.get(f"{JOBS}/{job['id']}/files/labelled.tsv").getvalue().decode().splitlines()
    assert [row.split("\t")[:2] for row in rows[1:]] == [["x", "high"], ["y", "low"]]
