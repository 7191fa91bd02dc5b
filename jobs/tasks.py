"""The Celery tasks. A message is only a nudge, so losing or repeating one does no harm."""

import logging
from typing import Any

from celery import shared_task

from jobs import mailbox
from jobs.exports import Export
from jobs.previews import Trial, preview_slot
from jobs.slots import Slot
from jobs.sources import Source
from jobs.worker.attempts import work_through_queue
from jobs.worker.exporting import make_export
from jobs.worker.previewing import make_preview

logger = logging.getLogger(__name__)

# The quick tasks that the broker did not take. Workers look for them in the data folder.
UNSENT = "unsent"

run_waiting_jobs = shared_task(name="run_waiting_jobs")(work_through_queue)
preview = shared_task(name="preview")(make_preview)
export = shared_task(name="export")(make_export)


def announce_jobs() -> None:
    """If this fails, the sweep finds them."""
    _is_sent(run_waiting_jobs)


def ask_for_preview(source: Source, trial: Trial | None = None) -> None:
    numbers = {role: dataset.pk for role, dataset in source.datasets.items()}
    ask_once(preview_slot(source, trial), preview, numbers, source.read.model_dump(), trial)


def ask_for_export(wanted: Export) -> None:
    ask_once(wanted.slot, export, wanted.result, wanted.name, wanted.options)


def ask_once(slot: Slot, task: Any, *arguments: Any) -> None:
    if not slot.is_marked("asked") and not slot.is_marked("made"):
        slot.mark("asked")
        _publish(task, *arguments)


def _publish(task: Any, *arguments: Any) -> None:
    if not _is_sent(task, *arguments):
        mailbox.put(UNSENT, {"task": task.name, "arguments": arguments})


def _is_sent(task: Any, *arguments: Any) -> bool:
    try:
        task.apply_async(arguments)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker does not answer (%s). Work goes on without it.", type(error).__name__)
        return False
    return True
