"""Makes a backup while the instance runs. Uploads and results never change, so only a deletion can come between."""

import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS

from corazon_web.backup.rows import copy_rows, opened
from corazon_web.data_folder import DATABASE_FILE, SECRET_KEY_FILE
from jobs import gene_sets
from jobs.datasets import jobs_using
from jobs.models import Dataset, Job, Status


def write_backup(stream: IO[bytes]) -> tuple[int, list[str]]:
    """The number of jobs in it, and the records whose files the instance has lost."""
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=stream, mode="w|") as archive:
        database = Path(scratch, DATABASE_FILE)
        with opened(database) as copy:
            copy_rows(DEFAULT_DB_ALIAS, copy)
            damaged = _add_results(archive, copy) + _add_uploads(archive, copy)
            jobs = Job.objects.using(copy).count()
        for file in (*gene_sets.installed().values(), settings.DATA_DIR / SECRET_KEY_FILE):
            _add(archive, file)
        # Last, so that a backup which was cut short is known by its absence.
        archive.add(database, DATABASE_FILE)
    return jobs, damaged


def _add_results(archive: tarfile.TarFile, copy: str) -> list[str]:
    damaged = []
    for number, attempt in list(Job.objects.using(copy).filter(status=Status.DOWNLOAD).values_list("pk", "attempt")):
        job = Job(pk=number, attempt=attempt)
        is_whole = _add(archive, job.folder)
        # A row goes before its files, so files that were read while the row lived are whole.
        if not Job.objects.filter(pk=number).exists():
            Job.objects.using(copy).filter(pk=number).delete()
        elif not is_whole:
            damaged.append(str(job))
    return damaged


def _add_uploads(archive: tarfile.TarFile, copy: str) -> list[str]:
    damaged = []
    for dataset in Dataset.objects.using(copy).all():
        missing = [file for file in dataset.files if not _add(archive, file.path)]
        if missing and Dataset.objects.filter(pk=dataset.pk).exists():
            damaged.append(f"Upload {dataset.pk}")
        elif missing:
            jobs_using(dataset).using(copy).delete()
            dataset.delete()
    return damaged


def _add(archive: tarfile.TarFile, path: Path) -> bool:
    with suppress(FileNotFoundError):
        archive.add(path, str(path.relative_to(settings.DATA_DIR)))
        return True
    return False
