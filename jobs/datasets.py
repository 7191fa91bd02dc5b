"""Stores uploads, and removes them once no job needs them."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.db import IntegrityError
from django.db.models import Q, QuerySet

from analytics.errors import InputError
from jobs import usage
from jobs.disk import flush_to_disk
from jobs.models import ROLES, Dataset, Job
from jobs.quotas import admit_upload
from jobs.visitors import Visitor


def store(files: Sequence[File[Any]], visitor: Visitor) -> Dataset:
    names = [printable(file.name or "") or "table" for file in files]
    dataset = Dataset(file_names=names, size=sum(file.size for file in files), **visitor.ownership)
    admit_upload(visitor, dataset.size)
    dataset.folder.mkdir()
    try:
        for file, stored in zip(files, dataset.files, strict=True):
            _save(file, stored.path)
        flush_to_disk(dataset.folder)
        dataset.save()
    except BaseException:
        shutil.rmtree(dataset.folder)
        raise
    usage.add(dataset.owner_id, size=dataset.size)
    return dataset


def store_as(role: str, files: Sequence[File[Any]], visitor: Visitor) -> Dataset:
    if role != "table" and len(files) > 1:
        raise InputError(f"Give one file as the {ROLES[role]}, not {len(files)}.")
    return store(files, visitor)


def owned_copy(dataset: Dataset, visitor: Visitor) -> Dataset:
    """An upload is never shared between owners: someone who has logged in since uploading gets their own copy."""
    if visitor.user is None or dataset.owner_id is not None:
        return dataset
    with ExitStack() as stack:
        files = [File(stack.enter_context(file.path.open("rb")), file.name) for file in dataset.files]
        return store(files, visitor)


def jobs_using(dataset: Dataset) -> QuerySet[Job]:
    return Job.objects.filter(reduce(or_, (Q(**{role: dataset}) for role in ROLES)))


def discard_if_unused(dataset: Dataset) -> None:
    # The database refuses to delete the row while any job points to it, even one submitted this instant.
    with suppress(IntegrityError):
        deleted, _ = Dataset.objects.filter(pk=dataset.pk).delete()
        shutil.rmtree(dataset.folder, ignore_errors=True)
        if deleted:
            usage.add(dataset.owner_id, size=-dataset.size)


def printable(name: str) -> str:
    return "".join(filter(str.isprintable, name)).strip()[:200]


def _save(file: File[Any], path: Path) -> None:
    if isinstance(file, TemporaryUploadedFile):
        file_move_safe(file.temporary_file_path(), str(path))
        return
    with path.open("wb") as target:
        target.writelines(file.chunks())
