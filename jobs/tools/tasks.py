"""A scoring and its exported figures are quick tasks. An answer holds either a `value` or a `problem`."""

import hashlib
import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from celery import shared_task

from analytics.export.settings import settings_in
from jobs.disk import DISK_FULL
from jobs.exports import CACHE, trim
from jobs.layout import VIEWS
from jobs.slots import Slot
from jobs.tasks import ask_once
from jobs.tools.scorings import Scoring, clear_old_scorings
from jobs.worker.quick import fill
from jobs.worker.supervision import Outcome

logger = logging.getLogger(__name__)

TOO_MUCH = "This needs more time or memory than the server allows. Keep only the two columns, or use corazon score."
PROBLEMS = {"out_of_time": TOO_MUCH, "out_of_memory": TOO_MUCH, "disk_full": DISK_FULL}
FAILED = "This could not be done. The fault is ours, and has been logged for the server’s admin."


def measures_of(scoring: Scoring) -> dict[str, Any] | None:
    """None until the answer is there. Asking again is what makes up for a lost message."""
    if not (answer := scoring.slot.answer()):
        ask_once(scoring.slot, score_task, scoring.key)
    return answer


def export_of(scoring: Scoring, name: str, query: Mapping[str, str]) -> Slot:
    """The slot holds the `file` once it has an answer. Raises InputError for a setting that cannot be used."""
    settings, choices = settings_in(query)
    options = {"name": name, "choices": choices, "settings": settings.model_dump(exclude_defaults=True)}
    if not (slot := _export_slot(scoring, options)).answer():
        ask_once(slot, export_task, scoring.key, options)
    return slot


def make_measures(key: str) -> None:
    scoring = Scoring(key)
    with suppress(FileNotFoundError):
        paths = {"table": str(scoring.table), "views": str(scoring.folder / VIEWS)}
        _answer(scoring.slot, {"module": "jobs.tools.calls", "call": "score", **paths, **scoring.given})


def make_export(key: str, options: dict[str, Any]) -> None:
    scoring = Scoring(key)
    slot = _export_slot(scoring, options)
    with suppress(FileNotFoundError):
        _answer(slot, {"call": "export", "result": str(scoring.folder), "target": str(slot.path("file")), **options})
        trim(slot.folder)
    clear_old_scorings()


score_task = shared_task(name="score")(make_measures)
export_task = shared_task(name="export_scoring")(make_export)


def _export_slot(scoring: Scoring, options: dict[str, Any]) -> Slot:
    return Slot(scoring.folder / CACHE, hashlib.sha256(json.dumps(options, sort_keys=True).encode()).hexdigest())


def _answer(slot: Slot, request: dict[str, Any]) -> None:
    call = request["call"]

    def keep(outcome: Outcome) -> None:
        if outcome.ending in ("done", "refused"):
            slot.store({"value" if outcome.ending == "done" else "problem": outcome.value})
        elif outcome.ending != "abandoned":
            logger.error("The call %s of a scoring ended as %s:\n%s", call, outcome.ending, outcome.value)
            slot.store({"problem": PROBLEMS.get(outcome.ending, FAILED)})

    fill(slot, request, is_filled=slot.answer, keep=keep)
