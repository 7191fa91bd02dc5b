"""A worker's row, by which the admin and the health check see that it lives."""

import os
import socket
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from jobs.models import Worker

HOST = socket.gethostname()
NAME = f"{HOST}:{os.getpid()}"
SECONDS_BETWEEN_REPORTS = 10
IS_ALIVE = Q(seen__gt=Now() - timedelta(seconds=3 * SECONDS_BETWEEN_REPORTS))


def report() -> None:
    Worker.objects.update_or_create(name=NAME, defaults={"slots": settings.JOBS_PER_WORKER, "seen": Now()})


def leave() -> None:
    with suppress(DatabaseError):
        Worker.objects.filter(name=NAME).delete()


def alive_on_this_host() -> QuerySet[Worker]:
    return Worker.objects.filter(IS_ALIVE, name__startswith=f"{HOST}:")
