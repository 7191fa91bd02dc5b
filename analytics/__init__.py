"""The science of CORAZON: plain Python on arrays, with no server behind it.

The functions are loaded on first use, so that the site and the command can check a recipe without importing numpy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from analytics.errors import InputError

if TYPE_CHECKING:
    from analytics.compare.single import single_test
    from analytics.dataframes import analyse
    from analytics.evaluate.scoring import score

__all__ = ["InputError", "analyse", "score", "single_test"]

_HOMES = {"analyse": "dataframes", "score": "evaluate.scoring", "single_test": "compare.single"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'analytics' has no attribute {name!r}")
    return getattr(import_module(f"analytics.{_HOMES[name]}"), name)
