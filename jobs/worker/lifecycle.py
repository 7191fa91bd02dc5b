"""Starts and stops what a worker runs beside Celery: its children, its sweep and its other chores."""

import logging
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from jobs import states
from jobs.housekeeping import clear_expired
from jobs.notices import send_notices
from jobs.tasks import announce_jobs
from jobs.worker import presence
from jobs.worker.attempts import work_through_queue
from jobs.worker.supervision import job_children, quick_children, shutting_down

logger = logging.getLogger(__name__)

# Two, so that one large preview does not hold up everyone else's.
QUICK_CHILDREN = 2
SECONDS_TO_KEEP_CONNECTION = 60


def start() -> None:
    job_children.start(settings.JOBS_PER_WORKER, "--warm", warm_umap=settings.WARM_UMAP)
    quick_children.start(QUICK_CHILDREN)
    # Threads, not periodic tasks, because they must run while the broker is down.
    chores = {sweep: 1, presence.report: presence.SECONDS_BETWEEN_REPORTS, clear_expired: 3600}
    for chore, seconds in (chores | ({send_notices: 5} if settings.SENDS_EMAIL else {})).items():
        threading.Thread(target=_repeat, args=[chore, seconds], name=chore.__name__, daemon=True).start()


def stop() -> None:
    shutting_down.set()
    job_children.kill_idle()
    quick_children.kill_idle()


def sweep() -> None:
    """Requeue the jobs of dead workers, and announce again those whose message was lost."""
    states.requeue_expired()
    if job_children.has_idle_child() and states.waiting().exists() and not announce_jobs():
        threading.Thread(target=work_through_queue).start()


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    """Each chore has a thread, so that a slow mail server or a large clearing never holds up the sweep."""
    while not shutting_down.is_set():
        try:
            chore()
        except DatabaseError as error:
            logger.warning("The database does not answer: %s", error)
            connection.close()
        except Exception:
            logger.exception("%s failed, and will run again.", chore.__name__)
        if seconds > SECONDS_TO_KEEP_CONNECTION:
            connection.close()
        shutting_down.wait(seconds)
