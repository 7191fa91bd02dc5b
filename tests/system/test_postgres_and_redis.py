import signal
import time

import pytest
import redis
import requests

from tests.support.instance import wait_until
from tests.support.people import PASSWORD, Browser, bearer
from tests.support.set_ups import Lab
from tests.system.trials import LEASE_SECONDS, Trials, assert_finishes_once, job_held_running, on_trial


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with on_trial(Lab, tmp_path_factory.mktemp("lab")) as site:
        yield site


def test_a_job_whose_message_is_emptied_from_redis_finishes(site):
    worker = site.process("worker")
    with redis.Redis.from_url(site.redis.url) as broker:
        site.freeze(worker)
        try:
            # A worker that is listening is sent one message even when it is frozen.
            jobs = [site.submit(), site.submit()]
            assert broker.llen("jobs")
            broker.flushall()
        finally:
            worker.resume()
    for job in jobs:
        assert_finishes_once(site, job)
    assert site.preview()["kind"] == "counts"
    assert not (site.data / "corazon.sqlite3").exists()


def test_jobs_and_previews_go_on_while_redis_is_down_and_it_is_used_again_when_it_is_back(site):
    with site.redis.down(signal.SIGKILL):
        assert_finishes_once(site, site.submit())
        assert site.preview()["kind"] == "counts"
    complaints = site.log.count("The broker does not answer")
    assert site.preview()["kind"] == "counts"
    assert site.log.count("The broker does not answer") == complaints > 0


def test_a_job_outlasts_a_crash_of_postgres_that_is_longer_than_its_lease(site):
    with job_held_running(site) as (job, child):
        queued, number = site.submit(), site.column(job, "id")
        with site.postgres.down(signal.SIGQUIT):
            child.resume()
            wait_until(lambda: f"Job {number}, attempt 1: done" in site.log, "the work is done")
            answer = requests.get(f"{site.url}/api/v1/jobs/{job['id']}")
            assert (answer.status_code, "Accepted jobs are safe" in answer.text) == (503, True)
            time.sleep(LEASE_SECONDS)
    assert_finishes_once(site, job)
    assert_finishes_once(site, queued)
    assert site.column(job, "interruptions") == 0


def test_a_starting_worker_indexes_and_counts_the_jobs_that_it_finds(site):
    browser = Browser(site.url)
    browser.post("/signup", username="many", password1=PASSWORD, password2=PASSWORD)
    token, model = bearer(browser.new_token()), site.submit()
    site.wait_for(model, "download")
    site.kill("worker")
    site.sql(f"""
        CREATE TEMPORARY TABLE copies AS SELECT jobs_job.*, n FROM jobs_job, generate_series(1, 300) n
            WHERE public_id = '{model["id"]}';
        UPDATE copies SET id = nextval('jobs_job_id_seq'), public_id = left(md5(n::text), 24),
            name = 'Coração ' || n, owner_id = (SELECT id FROM auth_user WHERE username = 'many');
        ALTER TABLE copies DROP n;
        INSERT INTO jobs_job SELECT * FROM copies
    """)
    site.start("worker")
    wait_until(lambda: site.sql("SELECT count(*) FROM jobs_job WHERE is_indexed") == [(300,)], "they are indexed")
    found = requests.get(f"{site.url}/api/v1/jobs", {"find": "ÇÃO 299 download"}, headers=token).json()["jobs"]
    assert [job["name"] for job in found] == ["Coração 299"]
    assert site.sql("SELECT jobs FROM jobs_usage WHERE owner_id IS NOT NULL") == [(300,)]


class TestLab(Trials):
    pass
