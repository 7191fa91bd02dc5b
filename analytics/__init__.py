"""The science of CORAZON: plain Python on arrays, with no server behind it.

`analyse` is loaded on first use, so that the site and the command can check a recipe without importing numpy.
"""

from typing import TYPE_CHECKING, Any

from analytics.errors import InputError

if TYPE_CHECKING:
    from analytics.dataframes import analyse

__all__ = ["InputError", "analyse"]


def __getattr__(name: str) -> Any:
    if name != "analyse":
        raise AttributeError(f"module 'analytics' has no attribute {name!r}")
    from analytics.dataframes import analyse

    return analyse
