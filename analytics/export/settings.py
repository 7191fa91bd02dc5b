"""How an exported figure looks. The site checks these, so this loads neither numpy nor matplotlib."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Literal, Self, get_args

from pydantic import ValidationError, model_validator

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.recipe.base import Options, option

FileFormat = Literal["png", "svg", "pdf"]
FILE_FORMATS: tuple[FileFormat, ...] = get_args(FileFormat)

LONGEST_TEXT = 200
FARTHEST = 1e300
OWN = "As on the page"


class FigureSettings(Options):
    title: str | None = option(None, "Title", "", empty=OWN, max_length=LONGEST_TEXT)
    x_label: str | None = option(None, "Label across", "", empty=OWN, max_length=LONGEST_TEXT)
    y_label: str | None = option(None, "Label up", "", empty=OWN, max_length=LONGEST_TEXT)
    z_label: str | None = option(None, "Label in depth", "", empty=OWN, max_length=LONGEST_TEXT)
    width: float | None = option(None, "Width (mm)", "One column is about 85.", empty="180", ge=40, le=1000)
    height: float | None = option(None, "Height (mm)", "More room shows more names.", empty="To fit", ge=30, le=1000)
    dpi: int = option(300, "Resolution (dpi)", "Of a PNG, and of dense points.", ge=50, le=1200)
    font_size: float = option(7, "Font size (pt)", "Journals ask for 5 to 8.", ge=4, le=24)
    palette: Literal["page", "bright", "dark", "greys"] = option(
        "page",
        "Palette",
        "For clusters and classes.",
        labels={"page": OWN, "bright": "Bright", "dark": "Dark", "greys": "Greys"},
    )
    scale: Literal["rising", "magma", "cividis", "shades", "greys", "diverging", "purple_orange"] | None = option(
        None,
        "Colour scale",
        "For values.",
        empty=OWN,
        labels={
            "rising": "Viridis",
            "magma": "Magma",
            "cividis": "Cividis",
            "shades": "White to blue",
            "greys": "White to black",
            "diverging": "Blue to red",
            "purple_orange": "Purple to orange",
        },
    )
    low: float | None = option(None, "Colours from", "", empty=OWN, ge=-FARTHEST, le=FARTHEST)
    high: float | None = option(None, "Colours up to", "", empty=OWN, ge=-FARTHEST, le=FARTHEST)
    hide_title: bool = option(False, "Leave out the title", "")
    caption: bool = option(False, "Print the caption", "")

    @model_validator(mode="after")
    def _range_rises(self) -> Self:
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("The colours must start below where they end (low, high).")
        return self


def settings_in(query: Mapping[str, str]) -> tuple[FigureSettings, dict[str, str]]:
    """A query's settings, and the rest of it, which is the figure's choices. What is empty was not given."""
    choices = {name: text for name, text in query.items() if text}
    given = {name: choices.pop(name) for name in FigureSettings.model_fields if name in choices}
    for name in choices:
        for meant in get_close_matches(name.lower(), FigureSettings.model_fields, 1, cutoff=0.75):
            raise InputError(f"A figure has no setting {quoted(name)}. Did you mean {meant}?")
    try:
        return FigureSettings.model_validate(given), choices
    except ValidationError as error:
        fault = error.errors()[0]
    if not fault["loc"]:
        raise InputError(str(fault["ctx"]["error"]))
    name, reason = str(fault["loc"][0]), fault["msg"].partition(" should ")[2].partition(", unable")[0]
    title = FigureSettings.model_fields[name].title
    raise InputError(f"{title} cannot be {quoted(given[name])}: {name} should {reason}.")
