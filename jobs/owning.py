"""What a job's submitter can do with it besides running it: name, claim and share it."""

from django.db import transaction
from django.db.models import QuerySet

from analytics.errors import InputError
from jobs import usage
from jobs.datasets import jobs_using, owned_copy, printable
from jobs.models import Dataset, Job
from jobs.quotas import require_room
from jobs.secrets import new_job_id
from jobs.visitors import Visitor


def rename(job: Job, name: str) -> None:
    if not printable(name):
        raise InputError("A job’s name cannot be empty.")
    job.name = printable(name)
    _row(job).update(name=job.name, is_indexed=False)


def share(job: Job) -> str:
    """The ID of the job's link, which stays the same until it is revoked."""
    if job.owner_id is None:
        raise InputError("A guest’s job is shared by its ID. Claim it to get a link that can be revoked.")
    link_id = new_job_id()
    _row(job).filter(link_id=None).update(link_id=link_id)
    return _row(job).values_list("link_id", flat=True).first() or link_id


def unshare(job: Job) -> None:
    _row(job).update(link_id=None)


def claim(job: Job, visitor: Visitor) -> None:
    """Make a guest's job the user's own. Its ID and its key then open it for nobody else."""
    if job.owner_id is not None:
        return
    require_room(visitor, job.size + job.upload_size)
    # An upload is never shared between owners, so one that other jobs use is copied. The rest change hands.
    copies = {role: owned_copy(it, visitor) for role, it in job.datasets.items() if _has_other_jobs(it, job)}
    numbers = [dataset.pk for dataset in (job.datasets | copies).values()]
    changes = {"expires": None, "key_digest": "", "submitter": visitor.as_submitter}
    with transaction.atomic():
        if _row(job).filter(owner=None).update(**changes, **visitor.ownership, **copies):
            Dataset.objects.filter(pk__in=numbers).update(**visitor.ownership)
    for owner_id in (None, *_row(job).values_list("owner", flat=True)):
        usage.recount(owner_id)


def _has_other_jobs(dataset: Dataset, job: Job) -> bool:
    return jobs_using(dataset).exclude(pk=job.pk).exists()


def _row(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk)
