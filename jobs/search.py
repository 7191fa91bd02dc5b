"""Finds a user's jobs by what they type."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import batched
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from jobs.datasets import printable
from jobs.models import Job
from jobs.paging import Page
from jobs.search_index import JOBS_AT_ONCE, SEARCHED, candidates, folded
from jobs.secrets import ID_LENGTH, tidy_job_id

MOST_WORDS = 10


def page_of_own(jobs: QuerySet[Job, Any], owner: User, typed: str, typed_page: str) -> Page:
    """The owner's job with this ID, or those with every word in the name, the recipe or the status. Newest first."""
    own = jobs.filter(owner=owner).order_by("-pk")
    if not (words := folded(printable(" ".join(typed.split()))).split()[:MOST_WORDS]):
        return Page.of(own, typed_page)
    if len(job_id := tidy_job_id(typed)) == ID_LENGTH and (with_id := own.filter(public_id=job_id)).exists():
        return Page.of(with_id, typed_page)
    numbers = Page.of(_numbers_with(words, owner), typed_page)
    return replace(numbers, rows=list(own.filter(pk__in=numbers.rows)))


def _numbers_with(words: list[str], owner: User) -> Iterator[int]:
    for batch in batched(candidates(owner, words), JOBS_AT_ONCE, strict=False):
        jobs = Job.objects.filter(owner=owner, pk__in=batch)
        for number, name, recipe, status in jobs.order_by("-pk").values_list("pk", *SEARCHED):
            text = folded(f"{name} {recipe}")
            # A part of a status would not do: "down" is in that of every finished job.
            if all(word in text or word == status for word in words):
                yield number
