"""A search gives the same jobs with its index as a plain reading of them all does."""

from itertools import count
from random import Random

import pytest

from jobs import owning, search_index, states, submissions
from jobs.models import Fragment, Job, Status
from jobs.search import page_of_own
from jobs.search_index import candidates, renew_indexes
from jobs.secrets import new_job_id
from jobs.visitors import Visitor
from tests.support.jobs import queued_job

PARTS = ("Liver", "heart", "KO", "wt", "10%", "a_b", "GSE", "2", "37", "肝", "-", " ", " ")
STATUSES = (Status.DOWNLOAD, Status.DOWNLOAD, Status.ERROR, Status.CANCELLED, Status.QUEUED)


def add_jobs(owners, number, seed=0):
    random, model = Random(seed), Job.objects.values().first() | {"id": None, "browser": "", "is_indexed": False}
    for _ in range(number):
        name, whose = "".join(random.choices(PARTS, k=4)), random.choice(owners)
        own = {"public_id": new_job_id(), "owner_id": whose.pk, "name": name, "status": random.choice(STATUSES)}
        yield Job.objects.create(**model | own | {"recipe_in_words": f"K-Means, k = {random.randrange(12)}"})


@pytest.fixture
def jobs(owner, other_user):
    queued_job()
    list(add_jobs([owner, owner, other_user], 800))
    renew_indexes()
    return Job.objects.filter(owner=owner, is_indexed=True)


def found(owner, typed):
    numbers = []
    for number in count(1):
        page = page_of_own(Job.objects.values_list("pk", flat=True), owner, typed, str(number))
        numbers += page.rows
        if not page.has_next:
            return numbers
    return None


def read_plainly(owner, typed):
    def has(job, word):
        return word in job.name.lower() or word in job.recipe_in_words.lower() or word == job.status

    jobs = Job.objects.filter(owner=owner).order_by("-pk")
    return [job.pk for job in jobs if all(has(job, word) for word in typed.lower().split())]


def test_any_part_of_any_words_finds_what_reading_every_job_finds(owner, jobs):
    newer = list(add_jobs([owner], 30, seed=1))
    random, texts = Random(2), [f"{job.name} {job.recipe_in_words}" for job in (*jobs, *newer)]
    parts = [text[(start := random.randrange(12)) : start + random.randint(1, 7)] for text in random.sample(texts, 25)]
    for typed in (*parts, "liver\u00a0heart", "ko error", "queued", "down", "kidney", "means"):
        assert found(owner, typed) == read_plainly(owner, typed), typed
    assert len(found(owner, "means")) > 2 * search_index.JOBS_AT_ONCE


def test_only_jobs_with_all_the_words_and_those_outside_the_index_are_read(owner, jobs):
    unfinished = Job.objects.filter(owner=owner, status=Status.QUEUED).values_list("pk", flat=True)
    assert set(candidates(owner, ["kidney"])) == set(candidates(owner, ["down"])) == set(unfinished)
    assert set(candidates(owner, ["liver", "ko"])) == {*read_plainly(owner, "liver ko"), *unfinished}


def test_a_job_is_found_at_once_when_it_is_renamed_retried_or_claimed(owner, jobs):
    renamed, retried = jobs.filter(status=Status.ERROR)[:2]
    claimed = queued_job()
    states.cancel(claimed)
    renew_indexes()
    owning.rename(renamed, "Kidney")
    states.retry(retried)
    owning.claim(claimed, Visitor(owner))
    for _ in range(2):
        assert (found(owner, "kidney"), found(owner, "counts.tsv")) == ([renamed.pk], [claimed.pk])
        assert (retried.pk in found(owner, "queued"), retried.pk in found(owner, "error")) == (True, False)
        renew_indexes()


def renew_with_a_pause_for(change, monkeypatch):
    """It comes after the jobs are read, and before anything is written."""
    bitmaps = search_index._bitmaps

    def paused(jobs):
        monkeypatch.setattr(search_index, "_bitmaps", bitmaps)
        change()
        return bitmaps(jobs)

    monkeypatch.setattr(search_index, "_bitmaps", paused)
    renew_indexes()


def test_a_job_that_is_renamed_while_the_index_is_made_is_found_and_holds_up_no_other(owner, jobs, monkeypatch):
    first, second = jobs[:2]
    owning.rename(first, "Lung")
    owning.rename(second, "Gut")
    renew_with_a_pause_for(lambda: owning.rename(first, "Kidney"), monkeypatch)
    assert (found(owner, "kidney"), found(owner, "gut")) == ([first.pk], [second.pk])
    assert second in jobs


def test_a_slow_worker_does_not_overwrite_a_newer_index(owner, jobs, monkeypatch):
    owning.rename(job := jobs.first(), "Lung")
    renew_with_a_pause_for(lambda: (owning.rename(job, "Kidney"), renew_indexes()), monkeypatch)
    assert job in jobs
    assert found(owner, "kidney") == [job.pk]


def test_the_words_of_deleted_jobs_leave_the_index(owner, jobs):
    owning.rename(job := jobs.first(), "Zebrafish")
    renew_indexes()
    assert Fragment.objects.filter(text="zeb").exists()
    submissions.delete(job)
    renew_indexes()
    assert not Fragment.objects.filter(text="zeb").exists()
    Job.objects.filter(owner=owner).delete()
    renew_indexes()
    assert not Fragment.objects.filter(owner=owner).exists()


def test_an_index_that_is_up_to_date_is_left_alone(owner, jobs):
    list(add_jobs([owner], 30))
    entries = set(Fragment.objects.all())
    renew_indexes()
    assert set(Fragment.objects.all()) == entries != set()
