import logging
import threading
from typing import Any

from analytics.export.offers import EXPORTS
from analytics.phrases import in_bytes
from jobs.disk import DISK_FULL
from jobs.exports import MOST_BYTES, Export, trim
from jobs.worker.quick import fill
from jobs.worker.supervision import Outcome

logger = logging.getLogger(__name__)

TOO_MUCH = "This export needs more time or memory than the server allows. The result’s tables hold all its numbers."
FAILED = "This export could not be made. The fault is ours, and has been logged for the server’s admin."
# A workbook can take half a minute, and two at once would leave no child for previews.
_one_long_export = threading.Lock()


def make_export(result: str, name: str, options: dict[str, Any]) -> None:
    export = Export(result, name, options)
    draft = export.slot.new_draft()

    def is_too_large() -> bool:
        return draft.exists() and draft.stat().st_size > MOST_BYTES

    def keep(outcome: Outcome) -> None:
        if is_too_large():
            export.give_up(422, f"This export would be larger than the {in_bytes(MOST_BYTES)} that one may be.")
        elif outcome.ending == "done":
            draft.replace(export.file)
        elif outcome.ending != "abandoned":
            draft.unlink(missing_ok=True)
            export.give_up(*_problem(export, outcome))
        trim(export.slot.folder)

    def is_filled() -> object:
        return export.file.exists() or export.problem()

    request = {"call": "export", "name": name, "result": str(export.folder), "target": str(draft), **options}
    turn = _one_long_export if name in EXPORTS else threading.Lock()
    if not turn.acquire(blocking=False):
        return  # whoever wants it asks again
    try:
        fill(export.slot, request, is_filled=is_filled, keep=keep, must_stop=is_too_large)
    finally:
        turn.release()
        draft.unlink(missing_ok=True)


def _problem(export: Export, outcome: Outcome) -> tuple[int, str]:
    match outcome.ending:
        case "refused":
            return 422, outcome.value
        case "out_of_time" | "out_of_memory":
            return 422, TOO_MUCH
        case "disk_full":
            return 507, DISK_FULL
    logger.error("%s of %s ended as %s:\n%s", export.name, export.result, outcome.ending, outcome.value)
    return 500, FAILED
