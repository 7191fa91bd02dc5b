import shutil
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.db.models import Exists, OuterRef
from django.utils import timezone

from jobs import submissions
from jobs.datasets import discard_if_unused
from jobs.exports import CACHE
from jobs.models import ROLES, Dataset, Job

UNUSED_UPLOAD_LIFE = timedelta(days=1)


def clear_expired() -> None:
    """Remove guests' old jobs, uploads that never became a job, old caches, and what broken-off uploads left behind."""
    for job in Job.objects.filter(expires__lt=timezone.now()):
        submissions.delete(job)
    long_ago = timezone.now() - UNUSED_UPLOAD_LIFE
    unused = Dataset.objects.filter(created__lt=long_ago)
    for role in ROLES:
        unused = unused.exclude(Exists(Job.objects.filter(**{role: OuterRef("pk")})))
    for dataset in unused:
        discard_if_unused(dataset)
    for cache in (*settings.DATA_DIR.glob("datasets/*/cache"), *settings.DATA_DIR.glob(f"results/*/{CACHE}")):
        with suppress(OSError):
            if cache.stat().st_mtime < long_ago.timestamp():
                shutil.rmtree(cache)
    for leftover in settings.FILE_UPLOAD_TEMP_DIR.iterdir():
        with suppress(OSError):
            if leftover.stat().st_mtime < long_ago.timestamp():
                leftover.unlink()
    call_command("clearsessions")
