"""What must hold on both set-ups. The trials share one instance, and each leaves it whole and idle."""

from contextlib import contextmanager, suppress

import psutil
import pytest
import requests

from tests.support.instance import ENDLESS, EXAMPLE, wait_until, wait_until_gone
from tests.support.servers import small_disk
from tests.support.set_ups import Person, as_upload

LEASE_SECONDS = 4


@contextmanager
def on_trial(set_up, folder):
    with small_disk(folder / "data", 120), set_up(folder, CORAZON_JOB_LEASE_SECONDS=str(LEASE_SECONDS)) as site:
        site.start(*site.PARTS).keep_ledger()
        site.first_job = site.submit()
        assert "clusters.tsv" in site.wait_for(site.first_job, "download")["files"]
        site.undisturbed = site.tables(site.first_job)
        yield site


@contextmanager
def job_held_running(site, table=None):
    """A job and its child, which is frozen so that the job cannot end too soon on any machine."""
    child = site.job_child()
    site.freeze(child)
    try:
        job = site.submit(table)
        site.wait_for(job, "running")
        site.wait_for_heartbeat(job)
        yield job, child
    finally:
        with suppress(psutil.NoSuchProcess):
            child.resume()


def assert_finishes_once(site, job, *, attempt=1):
    site.wait_for(job, "download")
    assert site.tables(job) == site.undisturbed
    assert site.endings(job) == [("download", attempt)]
    assert site.left_on_disk(job) == [str(attempt)]


@contextmanager
def disk_filled(site):
    if not site.data.is_mount():
        pytest.skip("a small disk cannot be mounted here, which takes root's rights")
    filler = site.data / "filler"

    def fill():
        with filler.open("ab", buffering=0) as file, suppress(OSError):
            while file.write(bytes(1 << 20)):
                pass

    try:
        fill()
        yield fill
    finally:
        filler.unlink()


class Trials:
    def test_owners_take_turns(self, site):
        with job_held_running(site) as (first, _):
            jobs = [first, site.submit(), site.submit(), Person(site).submit(site.small_table)]
        for job in jobs:
            site.wait_for(job, "download")
        assert sorted(jobs, key=lambda job: site.column(job, "started")) == [jobs[at] for at in (0, 3, 1, 2)]

    def test_a_job_goes_on_through_kill_9_of_the_web_server(self, site):
        with job_held_running(site) as (job, _):
            web = site.process("web")
            processes = [web, *web.children()]
            web.kill()
            wait_until_gone(processes)
        wait_until(lambda: site.column(job, "status") == "download", "the job is done")
        site.revive(web)
        assert_finishes_once(site, job)

    def test_a_full_disk_refuses_uploads_and_serves_earlier_results(self, site):
        person, uploads = Person(site), set(site.data.glob("datasets/*"))
        # Django keeps a small upload in memory, and writes a large one to the disk as it arrives.
        with disk_filled(site):
            for table in (EXAMPLE.read_bytes(), bytes(10_000_000)):
                files = {"table": ("table.tsv", table)}
                by_api = requests.post(f"{site.url}/api/v1/jobs", files=files)
                for answer in (by_api, person.post("/submit/upload", files=files), person.post("/", files=files)):
                    assert answer.status_code in (422, 507)
                    assert "disk is full" in answer.text
            assert requests.get(f"{site.url}/healthz").status_code == 503
            assert site.tables(site.first_job) == site.undisturbed
            assert person.get(f"/results/{site.first_job['id']}").ok
        assert set(site.data.glob("datasets/*")) == uploads
        assert person.post("/submit/upload", files=as_upload(EXAMPLE)).ok

    def test_a_disk_that_fills_in_mid_job_is_an_error_with_no_half_result(self, site):
        ballast = site.data / "tmp" / "ballast"
        with job_held_running(site, EXAMPLE) as (job, child), disk_filled(site) as fill_again:
            wait_until(lambda: not ballast.exists(), "the worker gives up its ballast")
            # Then not even the error can be recorded in SQLite, until there is room.
            fill_again()
            child.resume()
            wait_until(lambda: f"Job {site.column(job, 'id')}, attempt 1: disk_full" in site.log, "the job fails")
            assert site.state(job)["files"] == []
            assert site.tables(site.first_job) == site.undisturbed
        assert "disk is full" in site.wait_for(job, "error")["message"]
        assert (site.endings(job), site.left_on_disk(job)) == ([("error", 1)], [])
        assert_finishes_once(site, site.submit())

    def test_cancelling_frees_the_worker(self, site):
        # The second can only start if the first is stopped, since neither would end by itself.
        for job in [site.submit(EXAMPLE, ENDLESS) for _ in range(2)]:
            site.wait_for(job, "running")
            child = site.job_child()
            site.cancel(job)
            wait_until_gone([child])
            assert site.endings(job) == [("cancelled", 1)]

    def test_a_job_that_always_crashes_is_an_error_and_one_that_crashes_once_finishes(self, site):
        always, once = site.submit(EXAMPLE, ENDLESS), site.submit()
        for attempt in (1, 2, 3):
            wait_until(lambda attempt=attempt: site.column(always, "attempt") == attempt, "the next attempt begins")
            site.wait_for_heartbeat(always)
            crashed = site.job_child()
            crashed.kill()
            wait_until_gone([crashed])
        # The new child is caught while it loads its libraries, which takes far longer than finding it.
        site.freeze(child := site.job_child())
        assert "interrupted 3 times" in site.wait_for(always, "error")["message"]
        assert (site.endings(always), site.left_on_disk(always)) == ([("error", 3)], [])
        site.wait_for(once, "running")
        site.wait_for_heartbeat(once)
        child.kill()
        assert_finishes_once(site, once, attempt=2)

    def test_a_job_finishes_once_after_kill_9_of_its_worker(self, site):
        with job_held_running(site) as (job, _):
            worker = site.process("worker")
            children = worker.children()
            worker.kill()
        wait_until_gone(children)
        site.revive(worker)
        assert_finishes_once(site, job, attempt=2)

    def test_jobs_finish_once_after_kill_9_of_every_process(self, site):
        with job_held_running(site) as (running, _):
            queued = site.submit()
            half = site.data / "results" / str(site.column(running, "id")) / "1"
            half.mkdir(parents=True)
            (half / "clusters.tsv").write_text("half a res")
            site.kill(*site.PARTS)
        site.start(*site.PARTS)
        assert_finishes_once(site, running, attempt=2)
        assert_finishes_once(site, queued)

    def test_a_worker_frozen_past_its_lease_cannot_overwrite_the_newer_attempt(self, site):
        worker = site.process("worker")
        try:
            with job_held_running(site) as (job, _):
                site.freeze(worker)
            site.start("worker 2")
            site.wait_for(job, "download")
            number = site.column(job, "id")
        finally:
            worker.resume()
        wait_until(lambda: f"Job {number}, attempt 1:" in site.log, "the stale attempt ends")
        site.kill("worker 2")
        # The resumed worker takes this job only when it has dealt with the other.
        assert_finishes_once(site, site.submit())
        assert_finishes_once(site, job, attempt=2)

    def test_the_log_holds_no_guests_id_or_key(self, site):
        assert "Job 1, attempt 1: done" in site.log
        secrets = [site.first_job["key"], *(row[0] for row in site.sql("SELECT public_id FROM jobs_job"))]
        assert not [secret for secret in secrets if secret in site.log]
