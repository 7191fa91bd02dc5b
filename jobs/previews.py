"""Previews are files in their table's cache. A page asks again until its file is there, so none can get lost."""

import json
import time
from pathlib import Path
from typing import Any

from jobs.sources import Source

PATIENCE_SECONDS = 2


def stored_preview(source: Source) -> dict[str, Any] | None:
    try:
        return json.loads(_path(source, "json").read_bytes())
    except FileNotFoundError:
        return None


def store_preview(source: Source, preview: dict[str, Any]) -> None:
    draft = _path(source, f"{time.time_ns()}.draft")
    draft.write_text(json.dumps(preview))
    draft.replace(_path(source, "json"))


def mark(source: Source, state: str) -> None:
    source.cache.mkdir(exist_ok=True)
    _path(source, state).touch()


def is_marked(source: Source, state: str) -> bool:
    """Whether the preview was "asked" for, or was being "made", just now."""
    try:
        return time.time() - _path(source, state).stat().st_mtime < PATIENCE_SECONDS
    except FileNotFoundError:
        return False


def _path(source: Source, suffix: str) -> Path:
    return source.cache / f"{source.key}.{suffix}"
