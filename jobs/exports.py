"""Exports are made on request, and kept beside the result that they are made from. They go with their job."""

import hashlib
import json
import re
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from analytics.export.offers import offered
from analytics.export.settings import FILE_FORMATS, settings_in
from analytics.figures.stored import Views
from jobs.layout import VIEWS
from jobs.models import Job, Status
from jobs.slots import Slot
from jobs.sources import VERSION

CACHE = "exports"
FIGURE_FILE = re.compile(rf"(\w{{1,60}})\.(?:{'|'.join(FILE_FORMATS)})", re.ASCII)
MOST_BYTES = 200_000_000
MOST_KEPT, MOST_BYTES_KEPT = 60, 400_000_000
# After this long a failure is tried again, since its cause may have passed.
SECONDS_OF_FAILURE = 30


@dataclass(frozen=True)
class Export:
    """A figure has `options`: its choices and its settings."""

    job: Job
    name: str
    options: dict[str, Any]

    @classmethod
    def asked(cls, job: Job, name: str, query: Mapping[str, str]) -> Self | None:
        """None if the job has no such export. Raises InputError for a setting that cannot be used."""
        if job.status != Status.DOWNLOAD:
            return None
        if name in offered(job.files):
            return cls(job, name, {})
        if not (file := FIGURE_FILE.fullmatch(name)) or not Views(job.folder / VIEWS).has(f"figure_{file[1]}"):
            return None
        settings, choices = settings_in(query)
        return cls(job, name, {"choices": choices, "settings": settings.model_dump(exclude_defaults=True)})

    @property
    def slot(self) -> Slot:
        asked = json.dumps([VERSION, self.name, self.options], sort_keys=True)
        return Slot(self.job.attempts_folder / CACHE, hashlib.sha256(asked.encode()).hexdigest()[:32])

    @property
    def file(self) -> Path:
        return self.slot.path("file")

    def problem(self) -> tuple[int, str] | None:
        """Why it could not be made just now, as an HTTP status and a sentence."""
        answer = self.slot.answer()
        return (answer["status"], answer["problem"]) if answer and time.time() < answer["until"] else None

    def give_up(self, status: int, problem: str) -> None:
        self.slot.store({"status": status, "problem": problem, "until": time.time() + SECONDS_OF_FAILURE})


def trim(cache: Path) -> None:
    """Remove a job's oldest exports until the rest are within bounds."""
    slots = defaultdict(list)
    for file in cache.iterdir():
        with suppress(FileNotFoundError):
            facts = file.stat()
            slots[file.name.partition(".")[0]].append((facts.st_mtime, facts.st_size, file))
    total = 0
    for place, files in enumerate(sorted(slots.values(), key=max, reverse=True)):
        total += sum(size for _, size, _ in files)
        if place >= MOST_KEPT or total > MOST_BYTES_KEPT:
            for _, _, file in files:
                file.unlink(missing_ok=True)
