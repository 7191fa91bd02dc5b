"""The Celery tasks. A message is only a nudge, so losing or repeating one does no harm."""

import logging

from celery import shared_task

from jobs.worker.attempts import work_through_queue

logger = logging.getLogger(__name__)

run_waiting_jobs = shared_task(name="run_waiting_jobs")(work_through_queue)


def announce_jobs() -> bool:
    try:
        run_waiting_jobs.apply_async(expires=60)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker does not answer (%s). Waiting jobs will run all the same.", type(error).__name__)
        return False
    return True
