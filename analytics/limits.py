"""How much one job may take. The site, the workers and `corazon run` read the same variables."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

MEGABYTE = 1_000_000
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


@dataclass(frozen=True)
class Limits:
    upload_bytes: int
    unpacked_bytes: int
    rows_or_columns: int
    values: int
    memory_bytes: int


class SettingError(Exception):
    """An environment variable holds something that cannot be used."""


def positive_setting(name: str, default: int) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise SettingError(f"{name} is {text!r}. Set it to a whole number above 0, or unset it to use {default}.")
    return int(text)


def _memory_bytes() -> int:
    """The machine's, or its container's where that is less."""
    with suppress(OSError, ValueError):  # without a limit, the file says "max"
        return min(int(CONTAINER_LIMIT.read_text()), psutil.virtual_memory().total)
    return psutil.virtual_memory().total


def limits() -> Limits:
    jobs_at_once = positive_setting("CORAZON_WORKERS", 1) * positive_setting("CORAZON_JOBS_PER_WORKER", 1)
    most_of_the_memory = _memory_bytes() * 3 // 4 // MEGABYTE // jobs_at_once
    return Limits(
        upload_bytes=positive_setting("CORAZON_MAX_UPLOAD_MB", 500) * MEGABYTE,
        unpacked_bytes=positive_setting("CORAZON_MAX_UNPACKED_MB", 2000) * MEGABYTE,
        rows_or_columns=positive_setting("CORAZON_MAX_ROWS", 300_000),
        values=positive_setting("CORAZON_MAX_VALUES", 200_000_000),
        memory_bytes=positive_setting("CORAZON_JOB_MEMORY_MB", most_of_the_memory) * MEGABYTE,
    )
