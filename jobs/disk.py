import errno
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

DISK_FULL = "The server's disk is full, so nothing more can be stored. Please tell its admin, and try again later."
BALLAST_BYTES = 4_000_000
# Only the words tell: PostgreSQL and polars quote the system's without the number, and SQLite and numpy have their own.
WORDS_FOR_FULL = re.compile(
    rf"{os.strerror(errno.ENOSPC)}|{os.strerror(errno.EDQUOT)}|database or disk is full|\d+ requested and \d+ written"
)


def flush_to_disk(folder: Path) -> None:
    """Make a folder outlast a power cut, before the database row that points to it does."""
    for path in (*folder.rglob("*"), folder, folder.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def is_disk_full(error: BaseException) -> bool:
    return bool(WORDS_FOR_FULL.search(str(error)))


def keep_ballast(file: Path) -> None:
    """Hold some room, and give it up when the disk is full: SQLite needs room to record an error or delete a job."""
    free = shutil.disk_usage(file.parent).free
    with suppress(OSError):
        if free < BALLAST_BYTES / 4:
            file.unlink()
        elif free > BALLAST_BYTES * 4 and not file.exists():
            # Zeros would take no room on a disk that compresses.
            file.write_bytes(os.urandom(BALLAST_BYTES))
