"""A scoring is a quick task. Its answer holds either a `value` or a `problem`."""

import logging
from contextlib import suppress
from typing import Any

from celery import shared_task

from jobs.disk import DISK_FULL
from jobs.layout import VIEWS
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


def make_measures(key: str) -> None:
    scoring = Scoring(key)

    def keep(outcome: Outcome) -> None:
        if outcome.ending in ("done", "refused"):
            scoring.slot.store({"value" if outcome.ending == "done" else "problem": outcome.value})
        elif outcome.ending != "abandoned":
            logger.error("A scoring ended as %s:\n%s", outcome.ending, outcome.value)
            scoring.slot.store({"problem": PROBLEMS.get(outcome.ending, FAILED)})

    with suppress(FileNotFoundError):
        scoring.result.mkdir(exist_ok=True)
        paths = {"table": str(scoring.table), "views": str(scoring.result / VIEWS)}
        request = {"module": "jobs.tools.calls", "call": "score", **paths, **scoring.given}
        fill(scoring.slot, request, is_filled=scoring.slot.answer, keep=keep)
    clear_old_scorings()


score_task = shared_task(name="score")(make_measures)
