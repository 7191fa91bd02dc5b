import logging
from typing import Any

from django.db import connection

from analytics.recipe.read import Read
from jobs.models import Dataset
from jobs.previews import Trial, preview_slot
from jobs.sources import Source
from jobs.worker.quick import fill
from jobs.worker.supervision import Outcome

logger = logging.getLogger(__name__)

NO_PREVIEW = "The preview could not be made here. You can submit the table all the same."


def make_preview(numbers: dict[str, int], read: dict[str, Any], trial: Trial | None = None) -> None:
    try:
        source = Source({role: Dataset.objects.get(pk=number) for role, number in numbers.items()}, Read(**read))
    except Dataset.DoesNotExist:
        return
    finally:
        connection.close()
    slot = preview_slot(source, trial)

    def keep(outcome: Outcome) -> None:
        if outcome.ending == "done":
            slot.store(outcome.value)
        elif outcome.ending == "refused":
            slot.store({"problem": outcome.value})
        elif outcome.ending != "abandoned":
            logger.error("The preview of upload %d ended as %s:\n%s", numbers["table"], outcome.ending, outcome.value)
            # A trial that we failed to make must not keep the job from running.
            slot.store({} if trial else {"problem": NO_PREVIEW})

    request = {"call": "preview", "read": read, "trial": trial, **source.for_child()}
    fill(slot, request, is_filled=slot.answer, keep=keep)
