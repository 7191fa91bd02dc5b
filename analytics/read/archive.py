"""Unpacks zip and tar archives into a scratch folder, under numbers: a member's name never becomes a path."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.files import is_gzipped, opened, refused_if_damaged, size_and_lines
from analytics.read.inputs import InputFile
from analytics.read.signatures import NEEDED
from analytics.read.size import check_unpacked_size
from analytics.read.sniff import container_of

MOST_MEMBERS = 50_000
# What operating systems leave in folders.
LITTER = re.compile(r"(?i)__MACOSX|\.[^.].*|~\$.*|Thumbs\.db|desktop\.ini")


class Readable(Protocol):
    def read(self, size: int = ..., /) -> bytes: ...


class Unpacker:
    """Holds all that it unpacks to one limit on size."""

    def __init__(self, folder: Path) -> None:
        self._paths = (folder / str(number) for number in count())
        self._size = 0

    def contents(self, file: InputFile) -> list[InputFile]:
        """The members of an archive, or else the file itself."""
        file = self._seekable(file)
        container = container_of(file)
        if container not in ("zip", "tar"):
            return [file]
        with refused_if_damaged(file, f"a {container} archive"):
            members = list(self._of_zip(file) if container == "zip" else self._of_tar(file))
        if not members:
            raise InputError(f"The archive {quoted(file.base_name)} is empty. {NEEDED}")
        for member in filter(is_gzipped, members):
            self._add(size_and_lines(member)[0] - member.path.stat().st_size)
        return sorted(map(self._seekable, members), key=_in_natural_order)

    def _seekable(self, file: InputFile) -> InputFile:
        """Text is read through gzip, but the binary formats need to jump about."""
        if not (is_gzipped(file) and container_of(file)):
            return file
        size_and_lines(file)  # Refuses a bomb before any of it is written.
        with opened(file) as stream:
            return self._saved(file.name, stream)

    def _of_zip(self, file: InputFile) -> Iterator[InputFile]:
        with zipfile.ZipFile(file.path) as archive:
            _check_count(len(archive.infolist()))
            members = [member for member in archive.infolist() if not member.is_dir() and _matters(member.filename)]
            # zipfile gives no more than the declared size, though only deflate is unpacked a piece at a time.
            self._add(sum(member.file_size for member in members))
            for member in members:
                if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise InputError(
                        f"{quoted(file.base_name)} has a password or an unusual compression. Pack it as a plain zip."
                    )
                with archive.open(member) as stream:
                    yield self._saved(member.filename, stream)

    def _of_tar(self, file: InputFile) -> Iterator[InputFile]:
        with tarfile.open(file.path, "r:") as archive:
            for number, member in enumerate(archive, start=1):
                _check_count(number)
                if member.isfile() and _matters(member.name) and (stream := archive.extractfile(member)):
                    self._add(member.size)
                    yield self._saved(member.name, stream)

    def _add(self, size: int) -> None:
        self._size += size
        check_unpacked_size(self._size)

    def _saved(self, name: str, stream: Readable) -> InputFile:
        path = next(self._paths)
        with path.open("wb") as target:
            shutil.copyfileobj(stream, target)
        # tar keeps the bytes of a name that is not UTF-8 as surrogates, which cannot be written out.
        return InputFile(name.encode(errors="replace").decode(), path)


@contextmanager
def unpacking() -> Iterator[Unpacker]:
    with TemporaryDirectory(prefix="corazon-") as folder:
        yield Unpacker(Path(folder))


def _matters(name: str) -> bool:
    return not any(map(LITTER.fullmatch, re.split(r"[/\\]", name)))


def _check_count(members: int) -> None:
    if members > MOST_MEMBERS:
        raise InputError(f"The archive holds more than {MOST_MEMBERS:,} files. Pack only the tables.")


def _in_natural_order(file: InputFile) -> str:
    """S2 before S10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name)
