"""Runs a parser in a process of its own.

On a damaged file, the libraries for workbooks and HDF5 can abort, crash or loop for ever, which no handler catches.
"""

import contextlib
import os
import pickle
import resource
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from analytics.errors import InputError

# Processor time, many times what a sound file takes. It also ends a process whose parent was killed.
LEAST_SECONDS = 15
BYTES_PER_SECOND = 200_000


def isolated[Result](
    parse: Callable[[], Result], *, size: int, refusal: InputError, memory: int | None = None
) -> Result:
    """What `parse` returns, or its InputError. Any other end raises `refusal`. `size` is that of the file."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as child:
        assert child.stdin and child.stdout
        pickle.dump((parse, LEAST_SECONDS + size // BYTES_PER_SECOND, memory), child.stdin)
        child.stdin.close()
        try:
            outcome = pickle.load(child.stdout)
        except EOFError, pickle.UnpicklingError:
            raise refusal from None
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _serve() -> None:
    parse, seconds, memory = pickle.load(sys.stdin.buffer)
    for kind, limit in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_AS, memory)):
        if limit is not None:
            with contextlib.suppress(ValueError):  # A lower limit is already in force.
                resource.setrlimit(kind, (limit, limit))
    try:
        outcome = parse()
    except InputError as error:
        outcome = error
    pickle.dump(outcome, sys.stdout.buffer, protocol=pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
