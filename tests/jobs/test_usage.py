from collections import Counter

from django.db import OperationalError

from corazon_web.accounts.account import delete_account
from jobs import owning, states, submissions, usage
from jobs.datasets import discard_if_unused, store
from jobs.housekeeping import keep_house
from jobs.models import Dataset, Job, Usage
from jobs.visitors import Visitor
from tests.support.jobs import GUEST, queued_job, upload


def assert_totals_are_true():
    jobs, sizes = Counter(job.owner_id for job in Job.objects.all()), Counter()
    for row in (*Job.objects.all(), *Dataset.objects.all()):
        sizes[row.owner_id] += row.size
    totals = list(Usage.objects.all())
    assert Counter({it.owner_id: it.jobs for it in totals}) == jobs
    assert Counter({it.owner_id: it.size for it in totals}) == sizes
    assert len(totals) == len({it.owner_id for it in totals})


def test_the_totals_follow_every_change(owner, other_user):
    guests, claimed, own, _ = (queued_job(it) for it in (GUEST, GUEST, Visitor(owner), Visitor(other_user)))
    unused = store([upload()], Visitor(owner))
    running = [states.claim_next() for _ in range(4)]
    for change in (
        lambda: owning.claim(claimed, Visitor(owner)),
        *[lambda: [states.publish(job, {}, "TMM", 10**job.pk) for job in running]] * 2,
        *[lambda: discard_if_unused(unused)] * 2,
        lambda: discard_if_unused(own.table),
        *[lambda: submissions.delete(own)] * 2,
        lambda: submissions.delete(guests),
        lambda: delete_account(other_user),
    ):
        assert_totals_are_true()
        change()
    assert_totals_are_true()
    assert Usage.objects.get(owner=owner).jobs == 1


def test_a_job_is_accepted_though_its_total_cannot_be_written_and_is_counted_within_the_hour(monkeypatch):
    def fail(**_):
        raise OperationalError

    with monkeypatch.context() as patch:
        patch.setattr(usage, "stored_bytes", fail)
        job = queued_job()
    assert (list(Job.objects.all()), Usage.objects.exists()) == ([job], False)
    keep_house()
    assert_totals_are_true()
