"""Exports are made on request, and kept beside the result that they are made from. They go with it."""

import re
import time
from collections.abc import Container, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from django.conf import settings

from analytics.export.settings import FILE_FORMATS, settings_in
from analytics.figures.stored import Views
from jobs.layout import VIEWS
from jobs.slots import Slot, cache_key
from jobs.trimming import keep_newest

CACHE = "exports"
FIGURE_FILE = re.compile(rf"(\w{{1,60}})\.(?:{'|'.join(FILE_FORMATS)})", re.ASCII)
MOST_BYTES = 200_000_000
MOST_KEPT, MOST_BYTES_KEPT = 60, 400_000_000
# After this long a failure is tried again, since its cause may have passed.
SECONDS_OF_FAILURE = 30


@dataclass(frozen=True)
class Export:
    """`result` is a job's or a scoring's result folder, within the data folder. A figure has `options`."""

    result: str
    name: str
    options: dict[str, Any]

    @classmethod
    def asked(cls, folder: Path, products: Container[str], name: str, query: Mapping[str, str]) -> Self | None:
        """None if the result has no such export. Raises InputError for a setting that cannot be used."""
        result = str(folder.relative_to(settings.DATA_DIR))
        if name in products:
            return cls(result, name, {})
        if not (file := FIGURE_FILE.fullmatch(name)) or not Views(folder / VIEWS).has(f"figure_{file[1]}"):
            return None
        look, choices = settings_in(query)
        return cls(result, name, {"choices": choices, "settings": look.model_dump(exclude_defaults=True)})

    @property
    def folder(self) -> Path:
        return settings.DATA_DIR / self.result

    @property
    def slot(self) -> Slot:
        return Slot(self.folder.parent / CACHE, cache_key(self.name, self.options))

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
    keep_newest(cache, MOST_KEPT, MOST_BYTES_KEPT)
