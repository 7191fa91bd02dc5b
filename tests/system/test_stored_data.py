"""What people have stored must open in every later version, in place and from a backup."""

import html
import json
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
import requests

from tests.support.instance import Instance, wait_until
from tests.support.people import PASSWORD, Browser, bearer

ARCHIVES = sorted((Path(__file__).parents[1] / "stored").glob("*.tar.xz"))
each_format = pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.name)


def facts_of(archive):
    return json.loads(archive.with_name(archive.name.replace(".tar.xz", ".json")).read_text())


def run(site, *arguments, given=b""):
    command = [*site.command, *map(str, arguments)]
    return subprocess.run(command, env=site.environment, input=given, capture_output=True, timeout=120)


def files_in(archive):
    with tarfile.open(archive) as tar:
        return {it.name: tar.extractfile(it).read() for it in tar if it.isfile() and it.name != "corazon.sqlite3"}


def assert_all_is_there(site, archive):
    """Returns a browser in which the user is logged in."""
    facts, browser = facts_of(archive), Browser(site.url)
    browser.post("/login", username="lab", password=PASSWORD)
    listed = requests.get(f"{site.url}/api/v1/jobs", headers=bearer(facts["token"])).json()["jobs"]
    assert [(job["name"], job["status"]) for job in listed] == [("genes", "download")]
    assert "A saved view" in browser.get(f"/results/{facts['jobs']['genes']['id']}").text
    assert site.state(facts["jobs"]["genes"]) == {"status": "invalid"}
    assert "length" in site.state(facts["jobs"]["refused"])["message"]
    stored = files_in(archive)
    for number, job in enumerate([{"id": facts["link"]}, facts["jobs"]["samples"]], 1):
        names = site.state(job)["files"]
        assert "clusters.tsv" in names
        assert all(site.file(job, name) == stored[f"results/{number}/1/{name}"] for name in names)
    return browser


def test_a_format_is_stored():
    assert ARCHIVES


@each_format
def test_a_stored_data_folder_opens_whole(tmp_path, archive):
    with Instance(tmp_path) as site, tarfile.open(archive) as tar:
        tar.extractall(site.data, filter="data")
        browser, facts = assert_all_is_there(site.start("serve"), archive), facts_of(archive)
        for job_id in (facts["link"], facts["jobs"]["samples"]["id"]):
            figures = re.findall(r'data-url="([^"]+)"', browser.get(f"/results/{job_id}").text)
            assert len(figures) > 8
            assert all(browser.get(html.unescape(address)).json() for address in figures)
            for name in ("methods.txt", "results.xlsx", "heatmap.svg"):
                address = f"/api/v1/jobs/{job_id}/exports/{name}"
                wait_until(lambda address=address: browser.get(address).status_code == 200, f"{name} is made")
        page = f"/results/{facts['jobs']['genes']['id']}"
        assert browser.get(f"{page}/gene?id=g1").json()
        assert "table.csv" in browser.get(f"{page}/again").text
        derived = browser.post(f"{page}/keep-k", k=2).url
        site.wait_for(facts["jobs"]["queued"], "download")
        wait_until(lambda: browser.session.get(f"{derived}/status").json()["status"] == "download", "it is cut again")


def test_a_backup_restores_into_an_empty_instance_on_either_database(tmp_path, postgres_url):
    archive, backup = ARCHIVES[-1], tmp_path / "backup.tar"
    (tmp_path / "first").mkdir(), (tmp_path / "second").mkdir()
    with Instance(tmp_path / "first", DATABASE_URL=postgres_url) as first, Instance(tmp_path / "second") as second:
        assert b"Restored 4 jobs" in run(first, "restore", archive).stdout
        assert_all_is_there(first.start("web"), archive)
        assert b"an ordinary user" in run(first, "admin", "LAB", given=PASSWORD.encode()).stderr
        newer, deleted = first.submit(), first.submit()
        # The backup waits at a full pipe, with the rows copied and the uploads still to come.
        with subprocess.Popen([*first.command, "backup", "-"], env=first.environment, stdout=subprocess.PIPE) as writer:
            start = writer.stdout.read(1)
            requests.delete(f"{first.url}/api/v1/jobs/{deleted['id']}", headers=bearer(deleted["key"]))
            backup.write_bytes(start + writer.stdout.read())
        assert writer.returncode == 0
        assert files_in(archive).items() <= files_in(backup).items()

        for site, given, refusal in (
            (first, backup.read_bytes(), b"overwrite"),
            (second, backup.read_bytes()[:-30_000], b"cut short"),
        ):
            refused = run(site, "restore", "-", given=given)
            assert (refused.returncode, refusal in refused.stderr) == (2, True)
        assert b"Restored 5 jobs" in run(second, "restore", "-", given=backup.read_bytes()).stdout
        assert_all_is_there(second.start("web"), archive)
        assert [second.state(job)["status"] for job in (newer, deleted)] == ["queued", "invalid"]

        second.environment["DATABASE_URL"] = postgres_url
        assert b"do not belong together" in run(second, "worker").stderr
