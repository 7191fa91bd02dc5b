"""Restores a backup into an empty instance. Nothing is put in place until the whole of it has been read."""

import shutil
import tarfile
import tempfile
from pathlib import Path
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import DEFAULT_DB_ALIAS, transaction

from analytics.errors import InputError
from corazon_web.backup.rows import copy_rows, opened
from corazon_web.data_folder import DATABASE_FILE, SECRET_KEY_FILE
from jobs import usage
from jobs.disk import flush_to_disk
from jobs.models import Dataset, Job

NOT_WHOLE = "This is not a whole backup of CORAZON: it was cut short, or is another kind of file. Nothing was restored."


def restore_backup(stream: IO[bytes]) -> int:
    """The number of jobs that were restored."""
    if User.objects.exists() or Dataset.objects.exists():
        raise InputError(
            "This instance has accounts or uploads, which a restore must not overwrite. Restore into a new data "
            "folder and a new database."
        )
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as scratch:
        unpacked = Path(scratch)
        _unpack(stream, unpacked)
        with opened(unpacked / DATABASE_FILE) as copy, transaction.atomic():
            Session.objects.all().delete()
            copy_rows(copy, DEFAULT_DB_ALIAS)
            _put_in_place(unpacked)
    usage.recount_all()
    return Job.objects.count()


def _unpack(stream: IO[bytes], folder: Path) -> None:
    try:
        with tarfile.open(fileobj=stream, mode="r|*") as archive:
            for member in filter(tarfile.TarInfo.isfile, archive):
                if not (folder / member.name).resolve().is_relative_to(folder):
                    raise InputError(NOT_WHOLE)
                archive.extract(member, folder, set_attrs=False)
    except tarfile.TarError, EOFError:
        raise InputError(NOT_WHOLE) from None
    if not (folder / DATABASE_FILE).is_file():
        raise InputError(NOT_WHOLE)


def _put_in_place(unpacked: Path) -> None:
    """By the rows, since a job that was deleted during the backup may have left some files in it."""
    targets = [
        *(dataset.folder for dataset in Dataset.objects.only("key")),
        *(job.attempts_folder for job in Job.objects.only("pk")),
        *(settings.DATA_DIR / file.relative_to(unpacked) for file in unpacked.glob("gene_sets/*")),
        settings.DATA_DIR / SECRET_KEY_FILE,
    ]
    for target in targets:
        if (source := unpacked / target.relative_to(settings.DATA_DIR)).exists():
            # What a restore that broke off left behind.
            shutil.rmtree(target, ignore_errors=True)
            target.parent.mkdir(exist_ok=True)
            source.replace(target)
    for name in ("datasets", "results"):
        flush_to_disk(settings.DATA_DIR / name)
