"""How kernels are compiled: once, into a cache that outlasts the process."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache

# No kernel allocates, so reference counts are off: two threads would otherwise fight over a shared array's count.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}
ENGINE = Path(__file__).parent
PACKAGES_WITH_KERNELS = ("engine", "cluster", "cluster/linkage", "explain", "reduce")
SOURCES = {
    path: text
    for package in PACKAGES_WITH_KERNELS
    for path in sorted((ENGINE.parent / package).glob("*.py"))
    if b"engine.compiled" in (text := path.read_bytes()) or package == "engine"
}


def _cache_folder() -> str:
    """numba notices a change in a kernel's own file but not in what it inlines, so all their text names the folder."""
    digest = hashlib.sha256(b"".join(SOURCES.values())).hexdigest()
    root = os.environ.get("NUMBA_CACHE_DIR") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "corazon")
    return os.path.expanduser(f"{root}/kernels-{digest[:12]}")  # noqa: PTH111


CACHE_FOLDER = _cache_folder()


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        # numba reads this setting only now, and other libraries must keep their own caches.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, CACHE_FOLDER
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = theirs

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first load its compiler and scipy, which is slow. Code that never allocates needs neither."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A function that Python calls. It releases the GIL, so threads run it side by side."""
    dispatcher = numba.njit(**OPTIONS)(function)
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A function that only kernels call."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **OPTIONS)(function))


def summing[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `inlined`, and free to add in any fixed order, which lets its loop use vector instructions."""
    options = OPTIONS | {"fastmath": {"reassoc", "contract"}}
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(function))
