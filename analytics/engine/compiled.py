"""How kernels are compiled: once, into a cache that outlasts the process."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# No kernel allocates, so reference counts are off: two threads would otherwise fight over a shared array's count.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
ENGINE = Path(__file__).parent
SOURCES = [
    path
    for path in sorted(ENGINE.parent.rglob("*.py"))
    if path.parent == ENGINE or b"engine.compiled" in path.read_bytes()
]


def _cache_folder() -> str:
    """numba notices a change in a kernel's own file but not in what it inlines, so all their text names the folder."""
    text = b"".join(path.read_bytes() for path in SOURCES)
    root = os.environ.get("NUMBA_CACHE_DIR") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "corazon")
    return os.path.expanduser(f"{root}/kernels-{hashlib.sha256(text).hexdigest()[:12]}")  # noqa: PTH111


CACHE_FOLDER = _cache_folder()


def kernel(function: Function) -> Function:
    """A function that Python calls. It releases the GIL, so threads run it side by side."""
    # numba reads this setting when it decorates, and other libraries must keep their own caches.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
    try:
        return cast(Function, numba.njit(cache=True, **OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = theirs


def inlined(function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function))


def summing(function: Function) -> Function:
    """Like `inlined`, and free to add in any fixed order, which lets its loop use vector instructions."""
    options = OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(function))
