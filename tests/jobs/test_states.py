from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import states
from jobs.models import Job
from jobs.visitors import Visitor
from tests.support.jobs import queued_job


def current(job):
    return Job.objects.get(pk=job.pk)


def expire_leases(times=2):
    for _ in range(times):
        Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
        states.requeue_expired()


def test_a_job_is_claimed_once():
    job = queued_job()
    assert states.claim_next() == job
    assert states.claim_next() is None
    assert (current(job).status, current(job).attempt) == ("running", 1)


def test_submitters_take_turns():
    many = [queued_job(Visitor(browser="busy")) for _ in range(3)]
    one = queued_job(Visitor(browser="modest"))
    assert [states.place_in_line(job) for job in (*many, one)] == [1, 3, 4, 2]
    assert [states.claim_next() for _ in range(4)] == [many[0], one, many[1], many[2]]


@pytest.mark.parametrize("browser", ["newcomer", "patient"])
def test_a_long_job_lets_nobody_catch_up_on_the_turns_that_it_outlasted(browser):
    queued_job(Visitor(browser="patient"))
    states.claim_next()
    busy = [queued_job(Visitor(browser="busy")) for _ in range(8)]
    for _ in range(5):
        states.publish(states.claim_next(), {}, "")
    states.claim_next()
    late = [queued_job(Visitor(browser=browser)) for _ in range(3)]
    assert list(states.waiting()) == [late[0], busy[6], late[1], busy[7], late[2]]


def test_a_live_lease_is_left_alone():
    job = queued_job()
    states.claim_next()
    states.requeue_expired()
    assert current(job).status == "running"


def test_a_worker_that_answers_after_each_outage_keeps_its_job():
    job = queued_job()
    attempt = states.claim_next()
    for _ in range(3):
        expire_leases(times=1)
        states.requeue_expired()
        assert states.heartbeat(attempt, "Clustering", 0.5)
    assert (current(job).status, current(job).interruptions) == ("running", 0)


def test_a_worker_that_lost_its_lease_cannot_touch_the_newer_attempt():
    job = queued_job()
    stale = states.claim_next()
    expire_leases()
    fresh = states.claim_next()
    assert not states.heartbeat(stale, "Clustering", 0.5)
    assert not states.publish(stale, {"stale.tsv": 1}, "")
    states.refuse(stale, "too late")
    states.hand_back(stale)
    assert states.publish(fresh, {"fresh.tsv": 1}, "")
    assert not states.publish(stale, {"stale.tsv": 1}, "")
    assert (current(job).files, current(job).message) == ({"fresh.tsv": 1}, "")


def test_the_third_interruption_is_an_error_that_says_so():
    job = queued_job()
    seen = []
    for _ in range(3):
        states.claim_next()
        expire_leases()
        seen.append(current(job).status)
    assert seen == ["queued", "queued", "error"]
    assert "3 times" in current(job).message


def test_orderly_restarts_never_use_up_a_job():
    job = queued_job()
    for _ in range(5):
        states.hand_back(states.claim_next())
    assert (current(job).status, current(job).interruptions) == ("queued", 0)


def test_cancelling_stops_the_attempt_and_its_result():
    job = queued_job()
    attempt = states.claim_next()
    assert states.cancel(job)
    assert not states.heartbeat(attempt, "", 0)
    assert not states.publish(attempt, {"normalized.tsv": 1}, "")
    assert current(job).status == "cancelled"


def test_a_finished_job_cannot_be_cancelled():
    job = queued_job()
    states.publish(states.claim_next(), {"normalized.tsv": 1}, "")
    assert not states.cancel(job)
    assert current(job).status == "download"


def test_a_second_job_is_not_starved_by_people_who_submit_one_at_a_time():
    queued_job(), (second := queued_job())
    for round_ in range(4):
        queued_job(Visitor(browser=f"script {round_ % 2}"))
        states.refuse(states.claim_next(), "Its turn is over.")
    second.refresh_from_db()
    assert not second.is_unfinished
