"""Spreads work over the cores. It is cut into the same pieces whatever their number, so no result depends on that."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

from analytics.limits import positive_setting

_this_thread = threading.local()


def thread_count() -> int:
    return positive_setting("CORAZON_THREADS", min(os.process_cpu_count() or 1, 16))


def work_alone() -> None:
    """From now on this thread hands no pieces over, for its like keep every core busy."""
    _this_thread.is_alone = True


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """By process too: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="corazon")


def in_order[Piece, Answer](
    work: Callable[[Piece], Answer], pieces: Sequence[Piece], advance: Callable[[float], None] | None = None
) -> Iterator[Answer]:
    """Each piece's answer in turn. Few are started ahead, which bounds the memory and lets Ctrl-C stop the rest."""
    threads = min(thread_count(), len(pieces)) if len(pieces) > 1 and not hasattr(_this_thread, "is_alone") else 1
    started: deque[Future[Answer]] = deque()
    ahead = iter(pieces)
    for done, piece in enumerate(pieces, 1):
        if threads == 1:
            yield work(piece)
        else:
            for _, later in zip(range(4 * threads - len(started)), ahead, strict=False):
                started.append(_pool(thread_count(), os.getpid()).submit(work, later))
            yield started.popleft().result()
        if advance:
            advance(done / len(pieces))


def for_each[Piece](
    work: Callable[[Piece], object], pieces: Sequence[Piece], advance: Callable[[float], None] | None = None
) -> None:
    deque(in_order(work, pieces, advance), maxlen=0)


def spans(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
