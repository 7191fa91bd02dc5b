"""Keeps child processes warm, and watches the one that is working."""

import json
import logging
import os
import queue
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal

import psutil

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_CHECKS = 0.2

type Ending = Literal["done", "refused", "failed", "disk_full", "out_of_memory", "out_of_time", "crashed", "abandoned"]

shutting_down = threading.Event()


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    value: Any = None


class Child:
    """A process of its own is what makes cancelling, the deadline and the memory cap real: it can be killed.

    UMAP takes too long to load for jobs to wait. With `warm_umap`, a second process loads it, and then takes over.
    """

    _process: subprocess.Popen[bytes]
    _unfinished_line: bytes

    def __init__(self, *options: str, warm_umap: bool = False) -> None:
        self._options, self._warm_umap = options, warm_umap
        self._successor: subprocess.Popen[bytes] | None = None
        self._start()

    def call(
        self, request: dict[str, Any], *, seconds: float, memory: int, still_wanted: Callable[[str, float], bool]
    ) -> Outcome:
        self._adopt_successor()
        if self._process.poll() is not None:
            self._replace()
        outcome = Outcome("abandoned")
        try:
            outcome = self._watch(request, time.monotonic() + seconds, memory, still_wanted)
        finally:
            # A child that may still be working must never be given the next request: the answers would be swapped.
            if outcome.ending not in ("done", "refused"):
                self._replace()
        return outcome

    def _watch(
        self, request: dict[str, Any], deadline: float, memory: int, still_wanted: Callable[[str, float], bool]
    ) -> Outcome:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        stage, progress = "Starting", 0.0
        while True:
            try:
                for reply in self._replies(SECONDS_BETWEEN_CHECKS):
                    if "outcome" in reply:
                        return Outcome(reply["outcome"], reply.get("value"))
                    stage, progress = reply["stage"], reply["progress"]
            except EOFError:
                return Outcome("crashed", f"The computing process ended with status {self._process.wait()}.")
            if self._resident_bytes() > memory:
                return Outcome("out_of_memory")
            if time.monotonic() > deadline:
                return Outcome("out_of_time")
            if shutting_down.is_set() or not still_wanted(stage, progress):
                return Outcome("abandoned")

    def _resident_bytes(self) -> int:
        """With the processes that it started: workbooks and HDF5 are parsed in one of their own."""
        child, total = psutil.Process(self._process.pid), 0
        for process in (child, *child.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += process.memory_info().rss
        return total

    def _replies(self, seconds: float) -> Iterator[dict[str, Any]]:
        assert self._process.stdout
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0 and select.select([self._process.stdout], [], [], left)[0]:
            if not (received := os.read(self._process.stdout.fileno(), 1 << 16)):
                raise EOFError
            *lines, self._unfinished_line = (self._unfinished_line + received).split(b"\n")
            yield from map(json.loads, lines)

    def _start(self) -> None:
        self._process, self._unfinished_line = _started(*self._options), b""
        if self._warm_umap and not self._successor:
            self._successor = _started(*self._options, "--umap")

    def _replace(self) -> None:
        _kill(self._process)
        if shutting_down.is_set():
            self.kill()
        else:
            self._start()

    def _adopt_successor(self) -> None:
        """It says one line when it is ready. One that died first is let go: jobs then load UMAP themselves."""
        successor = self._successor
        if not (successor and successor.stdout and select.select([successor.stdout], [], [], 0)[0]):
            return
        self._successor = None
        if os.read(successor.stdout.fileno(), 1 << 16) and successor.poll() is None:
            _kill(self._process)
            self._process = successor
        else:
            logger.warning("UMAP could not be prepared in the background, so the first job that uses it will wait.")
            _kill(successor)

    def kill(self) -> None:
        for process in filter(None, (self._process, self._successor)):
            _kill(process)
        self._successor = None


def _started(*options: str) -> subprocess.Popen[bytes]:
    # Started afresh, since a fork after numerical work can hang; in its own session, to be spared Ctrl-C.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "jobs.worker.child", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Ends its whole process group, so that no parser is left running."""
    assert process.stdin
    if process.stdin.closed:
        return  # Killed before, and its number may be another's by now.
    with suppress(BrokenPipeError, ProcessLookupError, PermissionError), process:
        os.killpg(process.pid, signal.SIGKILL)


class Pool:
    def __init__(self) -> None:
        self._idle: queue.LifoQueue[Child] = queue.LifoQueue()

    def start(self, size: int, *options: str, warm_umap: bool = False) -> None:
        for _ in range(size):
            self._idle.put(Child(*options, warm_umap=warm_umap))

    def has_idle_child(self) -> bool:
        return not self._idle.empty()

    @contextmanager
    def borrowed(self, *, wait: float = 0) -> Iterator[Child | None]:
        try:
            child = self._idle.get(timeout=wait)
        except queue.Empty:
            yield None
            return
        try:
            yield child
        finally:
            self._idle.put(child)

    def kill_idle(self) -> None:
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().kill()


job_children, quick_children = Pool(), Pool()
