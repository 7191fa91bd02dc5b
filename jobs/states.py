"""Every change of a job's status: queued -> running -> download | error | cancelled. An admin can retry.

The row is the truth; a Celery message only says that there is work. Each change is one conditional UPDATE, and a
worker's changes name its attempt, so a worker that has lost its lease cannot overwrite the one that took over.
"""

import logging
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import F, Max, Min, Q, QuerySet
from django.db.models.functions import Coalesce, Now

from jobs import usage
from jobs.models import UNFINISHED, Job, Status

logger = logging.getLogger(__name__)

DATABASE_AWAY = (OperationalError, InterfaceError)
MOST_ATTEMPTS = 3
OUR_FAILURE = "This is a failure of ours, not a fault in your file. The details are kept for the admin of this server."
GAVE_UP = f"The job was interrupted {MOST_ATTEMPTS} times before it could finish. {OUR_FAILURE}"
OVERDUE = "Waiting for its worker to answer"


def enqueue(job: Job) -> None:
    job.turn = _next_turn(job)
    job.save()


def retry(job: Job) -> bool:
    ended = Job.objects.filter(pk=job.pk, status__in=(Status.ERROR, Status.CANCELLED))
    afresh = {"interruptions": 0, "finished": None, "message": "", "traceback": "", "is_indexed": False}
    return _requeue(ended, turn=_next_turn(job), **afresh)


def _next_turn(job: Job) -> int:
    """A submitter has one job in each turn. One who had none in the turn that is being served joins it."""
    turns = Job.objects.filter(status__in=UNFINISHED).aggregate(
        # The latest that is running, since a long job may be from many turns ago.
        current=Coalesce(Max("turn", filter=Q(status=Status.RUNNING)), Min("turn")),
        own=Max("turn", filter=Q(submitter=job.submitter), default=-1),
    )
    if turns["current"] is None:
        return Job.objects.filter(status=Status.DOWNLOAD).aggregate(last=Max("turn", default=0))["last"] + 1
    served = Job.objects.filter(status__in=(Status.DOWNLOAD, Status.ERROR), turn=turns["current"])
    return max(turns["own"] + 1, turns["current"] + served.filter(submitter=job.submitter).exists())


def waiting() -> QuerySet[Job]:
    return Job.objects.filter(status=Status.QUEUED).order_by("turn", "pk")


def place_in_line(job: Job) -> int:
    return waiting().filter(Q(turn__lt=job.turn) | Q(turn=job.turn, pk__lt=job.pk)).count() + 1


def claim_next(worker: str = "") -> Job | None:
    while job := waiting().first():
        unclaimed = Job.objects.filter(pk=job.pk, status=Status.QUEUED, attempt=job.attempt)
        job.attempt += 1
        claim = {"attempt": job.attempt, "worker": worker, "started": Now(), "lease_until": _lease()}
        if unclaimed.update(status=Status.RUNNING, stage="Starting", **claim):
            return job
    return None


def heartbeat(job: Job, stage: str, progress: float) -> bool:
    """Renew the lease. False means that the job was cancelled, deleted or taken over, and the attempt must stop."""
    return bool(_attempt(job).update(stage=stage[:200], progress=progress, lease_until=_lease()))


def publish(job: Job, files: dict[str, int], recipe_in_words: str, size: int = 0) -> bool:
    """Whether this attempt is the result. It can be called again when the database's answer was lost."""
    result = {"files": files, "recipe_in_words": recipe_in_words, "size": size, "progress": 1}
    published = _attempt(job, Status.DOWNLOAD)
    if not _end(_attempt(job), Status.DOWNLOAD, **result):
        return published.exists()
    # It may have been claimed while it ran.
    for owner_id in published.values_list("owner", flat=True):
        usage.add(owner_id, size=size)
    return True


def refuse(job: Job, message: str) -> None:
    """End with an error that another attempt would only repeat: bad input, the deadline or the memory cap."""
    # PostgreSQL cannot store a NUL, and a message may quote any cell.
    _end(_attempt(job), Status.ERROR, message=message.replace("\0", "\ufffd"))


def fail(job: Job, traceback: str, message: str = OUR_FAILURE) -> None:
    _end(_attempt(job), Status.ERROR, message=message, traceback=traceback.replace("\0", "\ufffd"))


def cancel(job: Job) -> bool:
    """Whoever cancels their own job needs no e-mail about it."""
    return _end(_unfinished(job), Status.CANCELLED, notify=False)


def cancel_as_admin(job: Job) -> bool:
    return _end(_unfinished(job), Status.CANCELLED, message="The admin of this server cancelled the job.")


def hand_back(job: Job) -> None:
    """The worker is shutting down. That is not the job's doing, so it does not count against it."""
    _requeue(_attempt(job))


def interrupt(job: Job, reason: str) -> None:
    _interrupt(_attempt(job), reason)


def requeue_expired() -> None:
    """While the database is away or full, every lease runs out. So one that has is first marked, and extended once.

    That write shows that a heartbeat could get through as well, and a heartbeat replaces the mark.
    """
    expired = Job.objects.filter(status=Status.RUNNING, lease_until__lt=Now())
    # Looking first spares SQLite a write lock on every sweep.
    if not expired.exists():
        return
    expired.exclude(stage=OVERDUE).update(stage=OVERDUE, lease_until=_lease())
    if (silent := expired.filter(stage=OVERDUE)).exists():
        logger.warning("A worker stopped answering; its job goes back in the queue.")
        _interrupt(silent, "The worker stopped renewing its lease.")


def _interrupt(jobs: QuerySet[Job], reason: str) -> None:
    _end(jobs.filter(interruptions__gte=MOST_ATTEMPTS - 1), Status.ERROR, message=GAVE_UP, traceback=reason)
    _requeue(jobs.filter(interruptions__lt=MOST_ATTEMPTS - 1), interruptions=F("interruptions") + 1)


def _requeue(jobs: QuerySet[Job], **fields: Any) -> bool:
    return bool(jobs.update(status=Status.QUEUED, stage="", progress=0, lease_until=None, **fields))


def _end(jobs: QuerySet[Job], status: Status, **fields: Any) -> bool:
    return bool(jobs.update(status=status, stage="", finished=Now(), lease_until=None, **fields))


def _unfinished(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status__in=UNFINISHED)


def _attempt(job: Job, status: Status = Status.RUNNING) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=status, attempt=job.attempt)


def _lease() -> Any:
    """On the database's clock, which all workers share. It is half the setting, since it has to run out twice."""
    return Now() + timedelta(seconds=settings.JOB_LEASE_SECONDS / 2)
