"""Making and deleting jobs, for the pages and the API alike."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from analytics.explain.enrichment_terms import with_enrichment
from analytics.recipe import Recipe
from jobs import states
from jobs.datasets import discard_if_unused, owned_copy, printable
from jobs.models import Dataset, Job
from jobs.secrets import digest, new_job_key
from jobs.tasks import announce_jobs
from jobs.visitors import Visitor


def submit(
    visitor: Visitor, datasets: dict[str, Dataset], recipe: Recipe, name: str = "", *, tree_from: Job | None = None
) -> tuple[Job, str | None]:
    """Accept a job. A guest also gets its key, which is not stored and cannot be had again."""
    datasets = {role: owned_copy(dataset, visitor) for role, dataset in datasets.items()}
    job = Job(
        name=printable(name) or printable(str(datasets["table"])),
        recipe=recipe.as_given(),
        recipe_in_words=with_enrichment(recipe.in_words(), datasets.get("gene_sets")),
        tree_from=tree_from,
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
    transaction.on_commit(announce_jobs)
    return job, key


def delete(job: Job) -> None:
    """A worker that is running the job stops at its next heartbeat, and removes what it wrote."""
    folder, datasets = job.attempts_folder, job.datasets
    job.delete()
    shutil.rmtree(folder, ignore_errors=True)
    for dataset in datasets.values():
        discard_if_unused(dataset)
