"""Previews are files in their table's cache."""

from typing import Any

from jobs.slots import Slot
from jobs.sources import Source


def preview_slot(source: Source) -> Slot:
    return Slot(source.cache, source.key)


def stored_preview(source: Source) -> dict[str, Any] | None:
    return preview_slot(source).answer()
