import errno
import os
from pathlib import Path

DISK_FULL = "The server's disk is full, so nothing more can be stored. Please tell its admin, and try again later."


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
    if "database or disk is full" in str(error):  # SQLite's words
        return True
    # polars gives the system's words without the number.
    return isinstance(error, OSError) and any(
        error.errno == number or os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT)
    )
