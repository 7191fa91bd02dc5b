"""One attempt at a job, from the claim to the published result."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from analytics.phrases import counted, in_bytes
from analytics.recipe.read import Read
from jobs import states
from jobs.disk import DISK_FULL
from jobs.models import Job
from jobs.sources import Source
from jobs.states import DATABASE_AWAY
from jobs.worker import presence
from jobs.worker.supervision import SECONDS_BETWEEN_CHECKS, Child, Outcome, job_children, shutting_down

logger = logging.getLogger(__name__)

SMALLER_JOB = "Analyse fewer genes (select.top_variable), or ask the admin to raise the limit."
SECONDS_TO_LEARN_OF_SHUTDOWN = 1


def work_through_queue() -> None:
    """Run waiting jobs until none is left. With no child free, return: the busy ones will get to them."""
    try:
        with job_children.borrowed() as child:
            while child and not shutting_down.is_set() and (job := states.claim_next(presence.NAME)):
                run_attempt(job, child)
    except DATABASE_AWAY as error:
        logger.warning("Waiting jobs will start when the database answers again: %s", error)
    finally:
        connection.close()


def run_attempt(job: Job, child: Child) -> None:
    started = time.monotonic()
    outcome = child.call(
        _insisting(lambda: _request(job)),
        seconds=settings.JOB_DEADLINE_SECONDS,
        memory=settings.LIMITS.memory_bytes,
        still_wanted=lambda stage, progress: _still_wanted(job, stage, progress),
    )
    logger.info("%s, attempt %d: %s after %.1f s", job, job.attempt, outcome.ending, time.monotonic() - started)
    if outcome.ending == "failed":
        logger.error("%s failed:\n%s", job, outcome.value)
    # systemd stops a service by signalling all its processes at once, so the child may be the first to go.
    if outcome.ending == "crashed" and shutting_down.wait(SECONDS_TO_LEARN_OF_SHUTDOWN):
        outcome = Outcome("abandoned")
    for earlier in range(job.attempt):
        shutil.rmtree(job.attempts_folder / str(earlier), ignore_errors=True)
    if outcome.ending == "done" and _insisting(lambda: states.publish(job, **outcome.value)):
        return
    shutil.rmtree(job.folder, ignore_errors=True)
    with suppress(OSError):
        job.attempts_folder.rmdir()
    _insisting(lambda: _record_failure(job, outcome))


def _request(job: Job) -> dict[str, Any]:
    source = Source(job.datasets, Read(**job.recipe.get("read", {})))
    request = {"call": "analyse", "recipe": job.recipe, "folder": str(job.folder), **source.for_child()}
    request["seconds"] = settings.JOB_DEADLINE_SECONDS
    if earlier := Job.objects.filter(pk=job.tree_from_id or 0).first():
        request["files"]["tree"] = [["tree.tsv", str(earlier.folder / "tree.tsv")]]
    return request


def _insisting[Answer](step: Callable[[], Answer]) -> Answer:
    """Wait for a database that is away or full. Giving up would throw the work away, and count against the job."""
    is_told = False
    while True:
        try:
            return step()
        except DATABASE_AWAY as error:
            connection.close()
            if shutting_down.is_set():
                raise
            if not is_told:
                logger.warning("A job is waiting for the database: %s", error)
            is_told = True
            shutting_down.wait(SECONDS_BETWEEN_CHECKS)


def _still_wanted(job: Job, stage: str, progress: float) -> bool:
    try:
        return states.heartbeat(job, stage, progress)
    except DatabaseError:
        # Work on while the database restarts. If the job is taken over meanwhile, a later heartbeat learns of it.
        connection.close()
        return True


def _record_failure(job: Job, outcome: Outcome) -> None:
    match outcome.ending:
        case "refused":
            states.refuse(job, outcome.value)
        case "out_of_memory":
            allowed = in_bytes(settings.LIMITS.memory_bytes)
            states.refuse(job, f"The job needed more than the {allowed} of memory that one may use. {SMALLER_JOB}")
        case "out_of_time":
            allowed = counted(settings.JOB_DEADLINE_SECONDS, "second")
            states.refuse(job, f"The job ran past the {allowed} that one may take. {SMALLER_JOB}")
        case "disk_full":
            states.fail(job, outcome.value, DISK_FULL)
        case "failed":
            states.fail(job, outcome.value)
        case "crashed":
            states.interrupt(job, outcome.value)
        case "abandoned":
            states.hand_back(job)
