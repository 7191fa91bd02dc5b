"""The process that computes. It knows neither Django nor the database, and can be killed at any moment.

It reads one JSON request a line, and answers with progress lines and then one outcome.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any, TextIO

from analytics.errors import InputError
from jobs.disk import is_disk_full

CALLS = "jobs.worker.calls"
SECONDS_BETWEEN_REPORTS = 0.05
# A third of the usual share of a busy core. Less would help pages no further, and other programs could starve a job.
NICENESS = 5


class Replies:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self._last_stage, self._last_time = "", 0.0

    def send(self, **reply: Any) -> None:
        with self._lock:
            print(json.dumps(reply), file=self._stream, flush=True)

    def progress(self, stage: str, done: float) -> None:
        if stage != self._last_stage or time.monotonic() - self._last_time > SECONDS_BETWEEN_REPORTS:
            self._last_stage, self._last_time = stage, time.monotonic()
            self.send(stage=stage, progress=done)


def _listen(requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    for line in sys.stdin:
        requests.put(json.loads(line))
    # Standard input ends when the parent does, however it died. The group holds any parser that this process started.
    os.killpg(os.getpid(), signal.SIGKILL)


def _give_way() -> None:
    """Let pages and previews go first. Linux keeps a priority for each thread, and weighs sessions by another."""
    niceness = max(NICENESS, os.nice(0))
    for thread in [0, *(int(task.name) for task in Path("/proc/self/task").glob("*"))]:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, thread, niceness)
    with suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(niceness))


def _be_killed_first() -> None:
    """Should the machine run out of memory, Linux is to end a preview or an export, and spare the jobs."""
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def main() -> None:
    # Whatever a library prints must not land among the replies.
    replies = Replies(os.fdopen(os.dup(1), "w"))
    os.dup2(2, 1)
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    if "--expendable" in sys.argv:
        _be_killed_first()
    calls = import_module(CALLS)
    if "--warm" in sys.argv:
        calls.warm_up()
    if "--umap" in sys.argv:
        import_module("analytics.warm_up").prepare_umap()
        replies.send(ready=True)
    if "--give-way" in sys.argv:
        _give_way()
    while True:
        request = requests.get()
        try:
            call = getattr(import_module(request.pop("module", CALLS)), request.pop("call"))
            replies.send(outcome="done", value=call(replies.progress, **request))
        except InputError as error:
            replies.send(outcome="refused", value=str(error))
        except MemoryError:
            replies.send(outcome="out_of_memory")
        except Exception as error:
            replies.send(outcome="disk_full" if is_disk_full(error) else "failed", value=traceback.format_exc())


if __name__ == "__main__":
    main()
