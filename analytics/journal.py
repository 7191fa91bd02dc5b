"""What a run tells its user: progress while it works, notes and timings when it is done."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

type ProgressListener = Callable[[str, float], None]


class Journal:
    def __init__(self, on_progress: ProgressListener | None = None) -> None:
        self.notes: list[str] = []
        self.timings: dict[str, float] = {}
        self._on_progress = on_progress
        self._label = ""
        self.done = 0.0
        self._span = (0.0, 0.0)

    def note(self, sentence: str) -> None:
        """Tell the user of something that was guessed, left out or adjusted."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    @contextmanager
    def stage(self, name: str, label: str, *, until: float) -> Iterator[None]:
        """Time a stage under `name`, and show `label` while the whole run's progress moves on to `until`."""
        self._label, self._span = label, (self.done, until)
        self.advance(0)
        started = time.perf_counter()
        yield
        self.timings[name] = self.timings.get(name, 0) + time.perf_counter() - started
        self.advance(1)

    @contextmanager
    def part(self, start: float, stop: float) -> Iterator[None]:
        """Let a step report from 0 to 1 while it covers only this part of the current stage."""
        low, high = whole = self._span
        self._span = (low + start * (high - low), low + stop * (high - low))
        yield
        self.advance(1)
        self._span = whole

    def advance(self, fraction: float, detail: str = "") -> None:
        """Report how much of the current stage, or part, is done. Progress never moves back."""
        low, high = self._span
        self.done = max(self.done, low + min(fraction, 1) * (high - low))
        if self._on_progress:
            self._on_progress(self._label + detail, self.done)
