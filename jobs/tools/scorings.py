"""A scoring is a folder, with no database row. Only its ID leads to it, and it is kept for a day."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from django.conf import settings
from django.core.files import File

from analytics.errors import InputError
from analytics.phrases import in_bytes
from analytics.recipe.tools import score_options
from jobs.datasets import printable
from jobs.quotas import admit_upload
from jobs.secrets import digest, new_job_id, tidy_job_id
from jobs.slots import Slot
from jobs.trimming import keep_newest
from jobs.visitors import Visitor

LARGEST_TABLE = 20_000_000
LIFE_SECONDS = 24 * 3600
MOST_KEPT, MOST_BYTES_KEPT = 500, 1_000_000_000


@dataclass(frozen=True)
class Scoring:
    """`key` is a digest of the ID, so that neither a path nor a task message gives the ID away."""

    key: str

    @classmethod
    def find(cls, typed_id: str) -> Self | None:
        scoring = cls(digest(tidy_job_id(typed_id)))
        return scoring if scoring.slot.path("given").exists() else None

    @property
    def folder(self) -> Path:
        return _root() / self.key

    @property
    def slot(self) -> Slot:
        return Slot(self.folder, "scoring")

    @property
    def result(self) -> Path:
        return self.folder / "result"

    @property
    def table(self) -> Path:
        return self.folder / "table"

    @property
    def given(self) -> dict[str, Any]:
        """The table's `name`, which is empty for the four cells, and the `options`."""
        return json.loads(self.slot.path("given").read_bytes())


def store(table: File[Any] | None, given: Mapping[str, Any], visitor: Visitor) -> str:
    """Keep a table and its options, unread, and give the new scoring's ID."""
    options = score_options(given, has_table=table is not None)
    if table is not None and table.size > LARGEST_TABLE:
        raise InputError(
            f"The table is {in_bytes(table.size)}, and at most {in_bytes(LARGEST_TABLE)} can be scored here. Keep only "
            "the two columns, or compress the file with gzip."
        )
    admit_upload(visitor, table.size if table is not None else 0)
    scoring = Scoring(digest(public_id := new_job_id()))
    scoring.folder.mkdir(parents=True)
    name = ""
    if table is not None:
        name = printable(table.name or "") or "table"
        with scoring.table.open("wb") as target:
            target.writelines(table.chunks())
    scoring.slot.path("given").write_text(json.dumps({"name": name, "options": options.model_dump()}))
    return public_id


def clear_old_scorings() -> None:
    keep_newest(_root(), MOST_KEPT, MOST_BYTES_KEPT, since=time.time() - LIFE_SECONDS)


def _root() -> Path:
    return settings.DATA_DIR / "scorings"
