"""Runs a quick task in a child process, once however often it is asked for."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings

from jobs.slots import PATIENCE_SECONDS, Slot
from jobs.worker.supervision import Outcome, quick_children

DEADLINE_SECONDS = 120


def fill(
    slot: Slot,
    request: dict[str, Any],
    *,
    is_filled: Callable[[], object],
    keep: Callable[[Outcome], None],
    must_stop: Callable[[], bool] = lambda: False,
) -> None:
    """If every child stays busy, give up: whoever still wants the answer asks again."""

    def still_wanted(stage: str, progress: float) -> bool:
        slot.mark("made")
        return not must_stop()

    # The folder is gone if the upload or the job was deleted meanwhile.
    with quick_children.borrowed(wait=PATIENCE_SECONDS) as child, suppress(FileNotFoundError):
        if not child or is_filled() or slot.is_marked("made"):
            return
        slot.mark("made")
        memory = settings.LIMITS.memory_bytes
        keep(child.call(request, seconds=DEADLINE_SECONDS, memory=memory, still_wanted=still_wanted))
