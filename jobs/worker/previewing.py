import logging
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection

from analytics.recipe.read import Read
from jobs.models import Dataset
from jobs.previews import PATIENCE_SECONDS, is_marked, mark, store_preview, stored_preview
from jobs.sources import Source
from jobs.worker.supervision import quick_children

logger = logging.getLogger(__name__)

DEADLINE_SECONDS = 120
NO_PREVIEW = "The preview could not be made here. You can submit the table all the same."


def make_preview(numbers: dict[str, int], read: dict[str, Any]) -> None:
    """If every child stays busy, give up: a page that still wants this preview asks again."""
    try:
        source = Source({role: Dataset.objects.get(pk=number) for role, number in numbers.items()}, Read(**read))
    except Dataset.DoesNotExist:
        return
    finally:
        connection.close()

    def still_wanted(stage: str, progress: float) -> bool:
        mark(source, "made")
        return True

    # The folder is gone if the upload was deleted meanwhile.
    with quick_children.borrowed(wait=PATIENCE_SECONDS) as child, suppress(FileNotFoundError):
        if not child or stored_preview(source) or is_marked(source, "made"):
            return
        mark(source, "made")
        request = {"call": "preview", "read": read, **source.for_child()}
        outcome = child.call(
            request, seconds=DEADLINE_SECONDS, memory=settings.LIMITS.memory_bytes, still_wanted=still_wanted
        )
        if outcome.ending == "done":
            store_preview(source, outcome.value)
        elif outcome.ending == "refused":
            store_preview(source, {"problem": outcome.value})
        elif outcome.ending != "abandoned":
            logger.error("The preview of upload %d ended as %s:\n%s", numbers["table"], outcome.ending, outcome.value)
            store_preview(source, {"problem": NO_PREVIEW})
