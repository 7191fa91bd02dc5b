"""Times our code and its peers side by side, and checks that they agree."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

# Work shorter than this is repeated, and its best time counts. The rule is the same for both sides.
ENOUGH_SECONDS = 4
MOST_REPEATS = 3
THROTTLES = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


@dataclass(frozen=True)
class Contest:
    """Of several `peers`, the fastest counts. `agree` takes our answer and a peer's."""

    work: str
    peer: str
    target: float
    ours: Callable[[], Any]
    peers: Sequence[Callable[[], Any]]
    agree: Callable[[Any, Any], bool]


@dataclass(frozen=True)
class SelfTimed:
    """The answer of a peer in another program, which times its own work so that its start-up does not count."""

    answer: Any
    seconds: float


def in_r(code: str, table: np.ndarray) -> SelfTimed:
    """`code` finds the matrix as `table`, and defines `work`, which is timed and gives numbers."""
    script = f"""
    given <- commandArgs(TRUE); table <- matrix(readBin(given[1], "double", {table.size}), {len(table)})
    {code}
    seconds <- system.time(answer <- work())[["elapsed"]]
    writeBin(c(seconds, answer), given[1])
    """
    with tempfile.TemporaryDirectory() as folder:
        table.T.tofile(file := Path(folder, "table"))
        subprocess.run(["Rscript", "-e", script, file], check=True)
        numbers = np.fromfile(file)
    return SelfTimed(numbers[1:], numbers[0])


def unthrottle_blas() -> None:
    """Start again without the settings that would hold the peers' BLAS to an older processor's kernels."""
    if any(name in os.environ for name in THROTTLES):
        environment = {name: value for name, value in os.environ.items() if name not in THROTTLES}
        os.execve(sys.executable, sys.orig_argv, environment)


def best_time(work: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < MOST_REPEATS and sum(times) < ENOUGH_SECONDS:
        started = time.perf_counter()
        answer = work()
        times.append(answer.seconds if isinstance(answer, SelfTimed) else time.perf_counter() - started)
    return min(times), answer.answer if isinstance(answer, SelfTimed) else answer


def print_heading(title: str) -> None:
    print(f"\n{title}\n\n| Work | Peer | Peer, s | Ours, s | Ratio | Target | Agree |\n|---|---|---|---|---|---|---|")


def run_contest(contest: Contest) -> bool:
    """Print the contest's row, and say whether the answers agree."""
    ours, our_answer = best_time(contest.ours)
    theirs, their_answer = min(map(best_time, contest.peers), key=lambda timed: timed[0])
    same, ratio = contest.agree(our_answer, their_answer), theirs / ours
    target = f"{contest.target:g}×{'' if ratio >= contest.target else ', MISSED'}"
    cells = [
        contest.work,
        contest.peer,
        f"{theirs:.3g}",
        f"{ours:.3g}",
        f"{ratio:.1f}×",
        target,
        "yes" if same else "NO",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return same
