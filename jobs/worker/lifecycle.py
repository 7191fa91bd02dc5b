"""Starts and stops what a worker runs beside Celery: its children, its sweep and its other chores."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from jobs import mailbox, states
from jobs.disk import keep_ballast
from jobs.housekeeping import keep_house
from jobs.notices import send_notices
from jobs.tasks import UNSENT
from jobs.worker import presence
from jobs.worker.attempts import work_through_queue
from jobs.worker.supervision import job_children, quick_children, shutting_down

logger = logging.getLogger(__name__)

# Two, so that one large preview does not hold up everyone else's.
QUICK_CHILDREN = 2
SECONDS_TO_KEEP_CONNECTION = 60


def start() -> None:
    job_children.start(settings.JOBS_PER_WORKER, "--give-way", "--warm", warm_umap=settings.WARM_UMAP)
    quick_children.start(QUICK_CHILDREN, "--expendable")
    # Threads, not periodic tasks, because they must run while the broker is down.
    chores = {
        sweep: 1,
        run_unsent_tasks: 0.25,
        keep_room_for_database: 1,
        presence.report: presence.SECONDS_BETWEEN_REPORTS,
        keep_house: 3600,
    }
    for chore, seconds in (chores | ({send_notices: 5} if settings.SENDS_EMAIL else {})).items():
        threading.Thread(target=_repeat, args=[chore, seconds], name=chore.__name__, daemon=True).start()


def stop() -> None:
    shutting_down.set()
    job_children.kill_idle()
    quick_children.kill_idle()


def sweep() -> None:
    """Requeue the jobs of dead workers, and start those whose message was lost.

    It sends no message: Redis takes them again well before a worker has reconnected to hear them.
    """
    states.requeue_expired()
    if job_children.has_idle_child() and states.waiting().exists():
        _run_aside(work_through_queue)


def run_unsent_tasks() -> None:
    while message := mailbox.take(UNSENT):
        _run_aside(current_app.tasks[message["task"]], *message["arguments"])


def keep_room_for_database() -> None:
    keep_ballast(settings.DATA_DIR / "tmp" / "ballast")


def _run_aside(task: Callable[..., object], *arguments: Any) -> None:
    # Not a daemon like the chore that starts it, so that a worker that stops has time to hand its job back.
    threading.Thread(target=task, args=arguments, daemon=False).start()


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    """Each chore has a thread, so that a slow mail server or a large clearing never holds up the sweep."""
    is_told = False
    while not shutting_down.is_set():
        try:
            chore()
            is_told = False
        except DatabaseError as error:
            if not is_told:
                logger.warning("The database does not answer: %s", error)
            is_told = True
            connection.close()
        except Exception:
            logger.exception("%s failed, and will run again.", chore.__name__)
        if seconds > SECONDS_TO_KEEP_CONNECTION:
            connection.close()
        shutting_down.wait(seconds)
