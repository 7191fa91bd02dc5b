"""Making and deleting jobs, for the pages and the API alike."""

import json
import shutil
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from analytics.errors import InputError
from analytics.explain.enrichment_terms import with_enrichment
from analytics.recipe import Recipe
from jobs import states, usage
from jobs.datasets import discard_if_unused, owned_copy, printable
from jobs.models import Dataset, Job
from jobs.notices import require_address
from jobs.quotas import admit_job
from jobs.secrets import digest, new_job_key
from jobs.tasks import announce_jobs
from jobs.visitors import Visitor

NO_GUESTS = "This server takes no jobs from guests. Log in, or send a token from the Account page."


def submit(
    visitor: Visitor,
    datasets: dict[str, Dataset],
    recipe: Recipe,
    name: str = "",
    *,
    tree_from: Job | None = None,
    notify: bool = False,
) -> tuple[Job, str | None]:
    """Accept a job. A guest also gets its key, which is not stored and cannot be had again."""
    if not visitor.may_submit:
        raise InputError(NO_GUESTS)
    if "\\u0000" in json.dumps(recipe.as_given()).replace("\\\\", ""):
        raise InputError("The recipe holds a NUL character, which cannot be stored. Remove it.")
    if notify:
        require_address(visitor.user)
    admit_job(visitor)
    datasets = {role: owned_copy(dataset, visitor) for role, dataset in datasets.items()}
    job = Job(
        name=printable(name) or printable(str(datasets["table"])),
        recipe=recipe.as_given(),
        recipe_in_words=with_enrichment(recipe.in_words(), datasets.get("gene_sets")),
        tree_from=tree_from,
        notify=notify,
        submitter=visitor.as_submitter,
        **datasets,
        **visitor.ownership,
    )
    key = None
    if visitor.user is None:
        key = new_job_key()
        job.key_digest = digest(key)
        job.expires = timezone.now() + timedelta(days=settings.GUEST_JOB_DAYS)
    states.enqueue(job)
    usage.add(job.owner_id, jobs=1)
    transaction.on_commit(announce_jobs)
    return job, key


def delete(job: Job) -> None:
    """A worker that is running the job stops at its next heartbeat, and removes what it wrote."""
    with transaction.atomic():
        # A guest's job that was claimed since it was found is no longer the caller's to delete.
        if not (locked := Job.objects.select_for_update().filter(pk=job.pk, owner=job.owner_id).first()):
            return
        datasets = locked.datasets
        locked.delete()
    usage.add(job.owner_id, jobs=-1, size=-locked.size)
    shutil.rmtree(job.attempts_folder, ignore_errors=True)
    for dataset in datasets.values():
        discard_if_unused(dataset)


def delete_all_of(user: User) -> None:
    for job in Job.objects.filter(owner=user):
        delete(job)
    for dataset in Dataset.objects.filter(owner=user):
        discard_if_unused(dataset)
