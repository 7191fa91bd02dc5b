"""Turns charts into SVG files: in this process, or in others too, since matplotlib loads slowly and holds the GIL."""

import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from queue import SimpleQueue
from typing import TYPE_CHECKING

from analytics.errors import InputError
from analytics.threads import in_order, thread_count

if TYPE_CHECKING:
    from analytics.figures.chart import Chart
    from analytics.figures.heatmap import Window

type Draw = Callable[[Chart | Window], bytes]

MOST_PROCESSES = 3
FIGURES_IN_THE_TIME_OF_LOADING = 10


def as_svg(chart: Chart | Window) -> bytes:
    from analytics.export.drawing import drawn

    return drawn(chart, "svg")


def all_as_svg(charts: Sequence[Chart | Window], processes: Sequence[Draw]) -> list[bytes]:
    """This process draws too, unless the others would be done before it had loaded matplotlib."""
    idle: SimpleQueue[Draw] = SimpleQueue()
    for draw in processes:
        idle.put(draw)
    if len(charts) > FIGURES_IN_THE_TIME_OF_LOADING * len(processes):
        idle.put(as_svg)

    def by_any(chart: Chart | Window) -> bytes:
        draw = idle.get()
        try:
            return draw(chart)
        finally:
            idle.put(draw)

    return list(in_order(by_any, charts) if processes else map(as_svg, charts))


@contextmanager
def drawing_processes() -> Iterator[list[Draw]]:
    """They load matplotlib on the spare cores, while the caller computes."""
    with ExitStack() as stack:
        yield [stack.enter_context(_drawing_process()) for _ in range(min(thread_count() - 1, MOST_PROCESSES))]


@contextmanager
def _drawing_process() -> Iterator[Draw]:
    """Not one of multiprocessing's, which would outlive a killed parent and answer Ctrl-C with a traceback."""
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        process_group=0,
    )

    def draw(chart: Chart | Window) -> bytes:
        assert process.stdin
        assert process.stdout
        pickle.dump(chart, process.stdin)
        process.stdin.flush()
        if isinstance(answer := pickle.load(process.stdout), InputError):
            raise answer
        return answer

    with process:
        try:
            yield draw
        finally:
            process.kill()


def _answer_the_parent() -> None:
    """Until it is gone."""
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # What loading makes lasts, and need never be searched for cycles.
    gc.disable()
    import_module("analytics.export.drawing")
    gc.freeze()
    gc.enable()
    with os.fdopen(sys.stdout.fileno(), "wb") as answers, suppress(EOFError):
        while True:
            try:
                pickle.dump(as_svg(pickle.load(sys.stdin.buffer)), answers)
            except InputError as error:
                pickle.dump(error, answers)
            answers.flush()


if __name__ == "__main__":
    _answer_the_parent()
