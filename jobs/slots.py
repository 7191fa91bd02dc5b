"""Where a quick task leaves its answer. Whoever wants it asks again until it is there, so none can get lost."""

import hashlib
import json
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 2
VERSION = version("corazon")


def cache_key(*parts: object) -> str:
    """A file name for whatever follows from these parts. Another version of CORAZON may answer differently."""
    return hashlib.sha256(json.dumps([VERSION, *parts], sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Slot:
    """Its files are in `folder`, and their names start with `key`."""

    folder: Path
    key: str

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.key}.{suffix}"

    def new_draft(self) -> Path:
        return self.path(f"{time.time_ns()}.draft")

    def answer(self) -> dict[str, Any] | None:
        try:
            return json.loads(self.path("json").read_bytes())
        except FileNotFoundError:
            return None

    def store(self, answer: dict[str, Any]) -> None:
        draft = self.new_draft()
        draft.write_text(json.dumps(answer))
        draft.replace(self.path("json"))

    def mark(self, state: str) -> None:
        self.folder.mkdir(exist_ok=True)
        self.path(state).touch()

    def is_marked(self, state: str) -> bool:
        """Whether the answer was "asked" for, or was being "made", just now."""
        try:
            return time.time() - self.path(state).stat().st_mtime < PATIENCE_SECONDS
        except FileNotFoundError:
            return False
