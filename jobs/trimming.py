"""Keeps a cache within bounds."""

import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from jobs.disk import size_of


def keep_newest(cache: Path, most: int, most_bytes: int, *, since: float = 0) -> None:
    """Files and folders whose names agree up to the first dot are one entry, and go together."""
    entries = defaultdict(list)
    for path in cache.glob("*"):
        with suppress(FileNotFoundError):
            facts = path.stat()
            size = size_of(path) if path.is_dir() else facts.st_size
            entries[path.name.partition(".")[0]].append((facts.st_mtime, size, path))
    total = 0
    for place, parts in enumerate(sorted(entries.values(), key=max, reverse=True)):
        total += sum(size for _, size, _ in parts)
        if place >= most or total > most_bytes or max(parts)[0] < since:
            for _, _, path in parts:
                remove(path)


def remove(path: Path) -> None:
    with suppress(OSError):
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)
