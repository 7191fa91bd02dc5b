import logging
import time
import warnings
from pathlib import Path

from celery import signals
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from corazon_web.commands.startup import set_up, stop_with_supervisor

logger = logging.getLogger(__name__)

# A task that finds every job slot taken returns at once, so a few more threads keep the queue moving.
SPARE_THREADS = 16


def work(data_dir: Path | None) -> None:
    stop_with_supervisor()
    set_up(data_dir)

    from corazon_web.celery import app
    from corazon_web.commands.readiness import check_broker, require_own_data_folder
    from jobs.worker import lifecycle, presence

    _wait_for_database()
    require_own_data_folder()
    check_broker()
    # Its warning about root concerns pickled messages, which are never accepted here.
    warnings.simplefilter("ignore", SecurityWarning)
    # This one comes with every lost connection, and concerns late acknowledgement, which no task here uses.
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    # With a listener on this signal, Celery leaves Django's logging set-up alone.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(lambda **_: lifecycle.stop(), weak=False)
    worker = app.Worker(
        pool_cls="threads",
        concurrency=settings.JOBS_PER_WORKER + SPARE_THREADS,
        queues=[settings.JOBS_QUEUE, settings.QUICK_QUEUE],
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    lifecycle.start()
    try:
        worker.start()
    finally:
        lifecycle.stop()
        presence.leave()


def _wait_for_database() -> None:
    """The web process migrates; a worker that starts beside it waits for that."""
    waited = 0
    while reason := _why_not_ready():
        if waited % 30 == 5:
            logger.warning("The worker is waiting: %s", reason)
        time.sleep(1)
        waited += 1


def _why_not_ready() -> str:
    from corazon_web.commands.readiness import is_migrated
    from jobs.models import Installation

    try:
        ready = is_migrated() and Installation.objects.exists()
    except DatabaseError as error:
        return f"the database does not answer. Check DATABASE_URL. {error}"
    finally:
        connection.close()
    return "" if ready else "the database is not prepared yet. Start `corazon web`."
