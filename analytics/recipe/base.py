from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, Field


class Options(BaseModel):
    """A section of the recipe. Its fields also make the form, the API's schema and the option tables of the manual."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def option(
    default: Any,
    title: str,
    help_text: str,
    *,
    labels: Mapping[str, str] | None = None,
    empty: str = "",
    names_of: str = "",
    advanced: bool = False,
    **bounds: Any,
) -> Any:
    """Declare an option.

    `labels` gives each choice its words, and `empty` says what leaving the option out means. `names_of` tells which
    of the table's names it takes, so that the form can offer them. The form folds `advanced` options away.
    """
    form: dict[str, Any] = {"labels": dict(labels or {}), "empty": empty, "names_of": names_of, "advanced": advanced}
    extra = {f"x-{key}": value for key, value in form.items() if value}
    return Field(default, title=title, description=help_text, json_schema_extra=extra, **bounds)
