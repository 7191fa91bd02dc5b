"""The collections of gene sets that an admin has installed: files in the data folder, named as users see them."""

import re
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.core.files import File

from analytics.errors import InputError
from analytics.phrases import listed, quoted
from jobs.datasets import store
from jobs.disk import flush_to_disk
from jobs.models import Dataset
from jobs.visitors import Visitor

NAME = re.compile(r"[A-Za-z0-9][\w .+()-]{0,59}(?<! )", re.ASCII)


def installed() -> dict[str, Path]:
    return {path.name: path for path in sorted(_folder().glob("*"), key=lambda path: path.name.lower())}


def install(name: str, file: Path) -> None:
    """In place of any collection of that name. It appears whole, so no job can copy half of it."""
    if not NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a collection. Start with a letter or digit, and use at most 60 letters, "
            "digits, spaces and . _ + - ( )."
        )
    _folder().mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as draft:
        copy = shutil.copyfile(file, Path(draft) / name)
        flush_to_disk(Path(draft))
        copy.replace(_folder() / name)


def remove(name: str) -> None:
    _path_of(name).unlink(missing_ok=True)


def store_collection(name: str, visitor: Visitor) -> Dataset:
    """The visitor's own copy, which outlasts the collection."""
    try:
        file = _path_of(name).open("rb")
    except FileNotFoundError:
        raise _unknown(name) from None
    with file:
        return store([File(file, name)], visitor)


def _folder() -> Path:
    return settings.DATA_DIR / "gene_sets"


def _path_of(name: str) -> Path:
    if path := installed().get(name):
        return path
    raise _unknown(name)


def _unknown(name: str) -> InputError:
    names = listed(list(installed()), most=20) or "none"
    return InputError(f"There is no collection of gene sets called {quoted(name)}. This server has {names}.")
