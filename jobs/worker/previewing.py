import logging
from typing import Any

from django.db import connection

from analytics.recipe.read import Read
from jobs.models import Dataset
from jobs.previews import preview_slot
from jobs.sources import Source
from jobs.worker.quick import fill
from jobs.worker.supervision import Outcome

logger = logging.getLogger(__name__)

NO_PREVIEW = "The preview could not be made here. You can submit the table all the same."


def make_preview(numbers: dict[str, int], read: dict[str, Any]) -> None:
    try:
        source = Source({role: Dataset.objects.get(pk=number) for role, number in numbers.items()}, Read(**read))
    except Dataset.DoesNotExist:
        return
    finally:
        connection.close()
    slot = preview_slot(source)

    def keep(outcome: Outcome) -> None:
        if outcome.ending == "done":
            slot.store(outcome.value)
        elif outcome.ending == "refused":
            slot.store({"problem": outcome.value})
        elif outcome.ending != "abandoned":
            logger.error("The preview of upload %d ended as %s:\n%s", numbers["table"], outcome.ending, outcome.value)
            slot.store({"problem": NO_PREVIEW})

    fill(slot, {"call": "preview", "read": read, **source.for_child()}, is_filled=slot.answer, keep=keep)
