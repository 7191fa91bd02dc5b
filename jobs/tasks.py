"""The Celery tasks. A message is only a nudge, so losing or repeating one does no harm."""

import logging
from typing import Any

from celery import shared_task

from jobs.previews import is_marked, mark
from jobs.sources import Source
from jobs.worker.attempts import work_through_queue
from jobs.worker.previewing import make_preview

logger = logging.getLogger(__name__)

# Previews have a queue and child processes of their own, so that they never wait behind a long job.
JOBS_QUEUE, QUICK_QUEUE = "jobs", "quick"

run_waiting_jobs = shared_task(name="run_waiting_jobs", queue=JOBS_QUEUE)(work_through_queue)
preview = shared_task(name="preview", queue=QUICK_QUEUE)(make_preview)


def announce_jobs() -> bool:
    return _publish(run_waiting_jobs)


def ask_for_preview(source: Source) -> None:
    if not is_marked(source, "asked") and not is_marked(source, "made"):
        mark(source, "asked")
        _publish(preview, {role: dataset.pk for role, dataset in source.datasets.items()}, source.read.model_dump())


def _publish(task: Any, *arguments: Any) -> bool:
    try:
        task.apply_async(arguments)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker does not answer (%s). Waiting jobs will run all the same.", type(error).__name__)
        return False
    return True
