"""Starts and stops what a worker runs beside Celery: its children and its sweep."""

import logging
import threading
import time

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from jobs import states
from jobs.housekeeping import clear_expired
from jobs.tasks import announce_jobs
from jobs.tools.scorings import clear_old_scorings
from jobs.worker.attempts import work_through_queue
from jobs.worker.supervision import job_children, quick_children, shutting_down

logger = logging.getLogger(__name__)

# Two, so that one large preview does not hold up everyone else's.
QUICK_CHILDREN = 2
SECONDS_BETWEEN_SWEEPS = 1
SECONDS_BETWEEN_CLEARINGS = 3600


def start() -> None:
    job_children.start(settings.JOBS_PER_WORKER, "--warm", warm_umap=settings.WARM_UMAP)
    quick_children.start(QUICK_CHILDREN)
    # A thread of its own, not a periodic task, because it must run while the broker is down.
    threading.Thread(target=_sweep_until_stopped, name="sweep", daemon=True).start()


def stop() -> None:
    shutting_down.set()
    job_children.kill_idle()
    quick_children.kill_idle()


def sweep() -> None:
    """Requeue the jobs of dead workers, and announce again those whose message was lost."""
    states.requeue_expired()
    if job_children.has_idle_child() and states.waiting().exists() and not announce_jobs():
        threading.Thread(target=work_through_queue).start()


def _sweep_until_stopped() -> None:
    next_clearing = time.monotonic()
    while not shutting_down.is_set():
        try:
            sweep()
            if time.monotonic() >= next_clearing:
                next_clearing += SECONDS_BETWEEN_CLEARINGS
                clear_old_scorings()
                clear_expired()
        except DatabaseError as error:
            logger.warning("The database does not answer: %s", error)
            connection.close()
        except Exception:
            logger.exception("The sweep failed, and will run again.")
        shutting_down.wait(SECONDS_BETWEEN_SWEEPS)
