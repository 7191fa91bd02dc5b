"""What a figure is made of. Any text is plain text. A colour is a cluster's number, or a name in `palette.ROLES`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from analytics.figures.display import LONGEST_LABEL, short_labels
from analytics.figures.stored import Stored, Views

type Colour = int | str
type Numbers = np.ndarray
# What the reader picked in a figure's controls, by the control's name.
type Choices = Mapping[str, str]

PIXELS_AROUND_PANEL, PIXELS_FOR_AXIS = 35, 80


def room_for(height: int, panels: int = 1, columns: int = 1) -> int:
    """The pixels that a chart takes on the page."""
    return -(-panels // columns) * (height + PIXELS_AROUND_PANEL) + PIXELS_FOR_AXIS


@dataclass(frozen=True)
class Axis(Stored):
    """With `names`, position i is the i-th name. `limits` may fall, which turns the axis round."""

    title: str = ""
    names: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    limits: tuple[float, float] | None = None
    log: bool = False
    whole: bool = False
    hidden: bool = False

    @classmethod
    def named(cls, names: Sequence[str], title: str = "", *, down: bool = False, longest: int = LONGEST_LABEL) -> Self:
        ends = (-0.5, len(names) - 0.5)
        return cls(title, list(names), short_labels(list(names), longest), (ends[1], ends[0]) if down else ends)


@dataclass(frozen=True)
class Points(Stored):
    """A mark with a `name` is in the legend. `values` colour the points along a scale, whose title is `name`."""

    x: Numbers
    y: Numbers
    z: Numbers | None = None
    colour: Colour = "main"
    name: str = ""
    hover: Sequence[str] | None = None
    values: Numbers | None = None
    # In pixels, for all or for each.
    size: float | Numbers = 7
    # Each point's place in its Cloud.
    members: Numbers | None = None


@dataclass(frozen=True)
class Line(Stored):
    """`low` and `high` bound a band around it. A NaN breaks it."""

    x: Numbers
    y: Numbers
    colour: Colour = "main"
    name: str = ""
    low: Numbers | None = None
    high: Numbers | None = None
    dots: bool = False
    dashed: bool = False
    faint: bool = False


@dataclass(frozen=True)
class Bars(Stored):
    """One bar per name of the named axis, whichever that is. Several Bars in a panel are stacked."""

    values: Numbers
    colour: Colour | list[Colour] = "main"
    name: str = ""
    hover: Sequence[str] | None = None


@dataclass(frozen=True)
class Boxes(Stored):
    """One box per name of the x axis. The five rows are the low whisker, the quartiles and the high whisker."""

    quantiles: Numbers
    colour: Colour = "main"


@dataclass(frozen=True)
class Cells(Stored):
    """A heatmap with a row per name of the y axis. `texts` are written in the cells; with no `name` it has no scale."""

    values: Numbers
    name: str = ""
    scale: Literal["rising", "diverging", "shades"] = "rising"
    limits: tuple[float, float] | None = None
    texts: Sequence[Sequence[str]] | None = None


@dataclass(frozen=True)
class Rule(Stored):
    """A dashed line across the panel, at one value of an axis."""

    axis: Literal["x", "y"]
    at: float
    name: str = ""
    colour: Colour = "muted"


@dataclass(frozen=True)
class Links(Stored):
    """Straight lines, one per row of `ends`: x and y of the start, then of the end."""

    ends: Numbers
    colour: Colour = "muted"
    arrows: bool = False


@dataclass(frozen=True)
class Labels(Stored):
    """Texts just above their places, or `boxed` and centred on them. A text may have several lines."""

    x: Numbers
    y: Numbers
    texts: Sequence[str]
    colour: Colour = "ink"
    boxed: bool = False


type Mark = Points | Line | Bars | Boxes | Cells | Rule | Links | Labels


@dataclass(frozen=True)
class Panel(Stored):
    """`equal` gives both axes one scale. With `z` it has depth, and draws only Points, Links and Labels."""

    x: Axis
    y: Axis
    marks: Sequence[Mark]
    title: str = ""
    z: Axis | None = None
    equal: bool = False


@dataclass(frozen=True)
class Control(Stored):
    name: str
    title: str
    options: Sequence[str]
    chosen: str
    # For options that lie along a scale.
    slider: bool = False

    @classmethod
    def of(cls, name: str, title: str, options: Sequence[str], choices: Choices, default: int = 0) -> Self:
        return cls(name, title, options, choices[name] if choices.get(name) in options else options[default])

    @property
    def place(self) -> int:
        return self.options.index(self.chosen)


@dataclass(frozen=True)
class Chart(Stored):
    """Panels in a grid, each `height` pixels high without its axes. `stacked` panels share the last one's x axis.

    The `title` is for exported files, since the page has headings. A chart that needs `least_width` pixels scrolls.
    """

    title: str
    panels: Sequence[Panel]
    columns: int = 1
    height: int = 280
    stacked: bool = False
    least_width: int = 0
    caption: str = ""
    controls: Sequence[Control] = field(default_factory=list)
    # Whether its Points' members are the result's objects.
    selectable: bool = False

    @property
    def room(self) -> int:
        return room_for(self.height, len(self.panels), self.columns)

    def chart(self, views: Views, choices: Choices) -> Chart:
        return self
