"""Clears what has had its time, and what a broken-off upload or deletion left behind, and tidies the rest."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db.models import Exists, OuterRef
from django.utils import timezone

from jobs import submissions, usage
from jobs.datasets import discard_if_unused
from jobs.exports import CACHE
from jobs.models import ROLES, Dataset, Job, Worker
from jobs.rates import forget_old_acts
from jobs.search_index import renew_indexes
from jobs.tools.scorings import clear_old_scorings
from jobs.trimming import remove

A_DAY = timedelta(days=1)


def keep_house() -> None:
    clear_expired()
    usage.recount_all()
    renew_indexes()


def clear_expired() -> None:
    for job in Job.objects.filter(owner=None, expires__lt=timezone.now()):
        submissions.delete(job)
    unused = Dataset.objects.filter(created__lt=timezone.now() - A_DAY)
    for role in ROLES:
        unused = unused.exclude(Exists(Job.objects.filter(**{role: OuterRef("pk")})))
    for dataset in unused:
        discard_if_unused(dataset)
    for pattern in ("datasets/*/cache", f"results/*/{CACHE}", "tmp/*"):
        _remove_after_a_day(settings.DATA_DIR.glob(pattern))
    _remove_without_a_row("datasets", {key.hex for key in Dataset.objects.values_list("key", flat=True)})
    _remove_without_a_row("results", {str(number) for number in Job.objects.values_list("pk", flat=True)})
    Worker.objects.filter(seen__lt=timezone.now() - A_DAY).delete()
    clear_old_scorings()
    forget_old_acts()
    call_command("clearsessions")


def _remove_without_a_row(folder: str, names: set[str]) -> None:
    _remove_after_a_day(path for path in (settings.DATA_DIR / folder).iterdir() if path.name not in names)


def _remove_after_a_day(paths: Iterable[Path]) -> None:
    """By the time of the last change, which unlike that of the last write is new on a folder that was just restored."""
    long_ago = (timezone.now() - A_DAY).timestamp()
    for path in paths:
        with suppress(OSError):
            if path.stat().st_ctime < long_ago:
                remove(path)
