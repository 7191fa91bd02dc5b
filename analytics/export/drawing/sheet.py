"""The paper: a title above, a caption below, and the body between. Places are in points from the top left."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from analytics.errors import InputError
from analytics.export.drawing.look import MUTED, Look
from analytics.export.drawing.words import LINE, printable, wrapped

POINTS_PER_INCH = 72
POINTS_PER_MM = POINTS_PER_INCH / 25.4
# Two columns of a journal.
USUAL_WIDTH = 180 * POINTS_PER_MM
# In ems.
BORDER, TITLE_SIZE, CAPTION_SIZE, LEAST_ROOM = 0.6, 1.15, 0.9, 1.5
# A viewer that smooths pictures would blur cells of one pixel each.
LEAST_PICTURE_PIXELS = 600


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def overlaps(self, other: Box) -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: Box) -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )


class Sheet:
    """The body starts at `left` and `top`, and is `across` wide. It is `down` high if the settings give a height."""

    def __init__(self, look: Look, title: str, caption: str, least_width: float = 0) -> None:
        settings, em = look.settings, look.em
        self.look, self.figure, self.left = look, Figure(), BORDER * em
        self._width = settings.width * POINTS_PER_MM if settings.width else max(USUAL_WIDTH, least_width)
        self.across = self._width - 2 * self.left
        title, caption = (settings.title or title) * (not settings.hide_title), caption * settings.caption
        self._title = wrapped(title, self.across / em / TITLE_SIZE, 4, bold=True)
        self._caption = wrapped(caption, self.across / em / CAPTION_SIZE, 12)
        self.top = em * (BORDER + len(self._title) * TITLE_SIZE * LINE + 0.5 * bool(self._title))
        self._foot = em * (BORDER + len(self._caption) * CAPTION_SIZE * LINE + 0.5 * bool(self._caption))
        self.down = settings.height * POINTS_PER_MM - self.top - self._foot if settings.height else None
        self.paper = self.figure.add_axes((0, 0, 1, 1), zorder=1)
        self.paper.set_axis_off()

    def require_room(self, *lengths: float) -> None:
        if min(lengths) < LEAST_ROOM * self.look.em:
            raise InputError(
                f"With text of {self.look.em:g} pt, this size leaves no room for the figure. "
                "Make it larger (width, height), or the text smaller (font_size)."
            )

    def set_body_height(self, down: float) -> None:
        """Nothing can be placed before this."""
        down, em = self.down or down, self.look.em
        self._height = self.top + down + self._foot
        self.figure.set_size_inches(self._width / POINTS_PER_INCH, self._height / POINTS_PER_INCH)
        self.paper.set(xlim=(0, self._width), ylim=(self._height, 0))
        self.write_lines(self._title, self.left, BORDER * em, size=TITLE_SIZE, weight="bold")
        self.write_lines(self._caption, self.left, self.top + down + 0.5 * em, size=CAPTION_SIZE, color=MUTED)

    def place(self, axes: Axes, box: Box) -> None:
        width, height = self._width, self._height
        axes.set_position((box.left / width, 1 - box.bottom / height, box.width / width, box.height / height))

    def write(self, text: str, x: float, y: float, *, size: float = 1, turned: bool = False, **style: Any) -> None:
        """One line, whose middle passes through the place. Turned, it reads upwards."""
        points = size * self.look.em
        x, y = (x + 0.33 * points, y) if turned else (x, y + 0.33 * points)
        self.paper.text(x, y, printable(text), size=points, rotation=90 * turned, rotation_mode="anchor", **style)

    def write_lines(
        self, lines: Sequence[str], x: float, y: float, *, size: float = 1, turned: bool = False, **style: Any
    ) -> None:
        """Lines that go down from the place or, turned, to the right."""
        for number, line in enumerate(lines):
            step = (number + 0.5) * LINE * size * self.look.em
            self.write(line, x + step * turned, y + step * (not turned), size=size, turned=turned, **style)

    def paint(self, colours: np.ndarray, box: Box) -> None:
        paint(self.paper, colours, (box.left, box.right, box.bottom, box.top))


def paint(axes: Axes, colours: np.ndarray, extent: tuple[float, float, float, float]) -> None:
    for axis in (0, 1):
        if colours.shape[axis] > 1:
            colours = colours.repeat(-(-LEAST_PICTURE_PIXELS // colours.shape[axis]), axis=axis)
    axes.imshow(colours, extent=extent, aspect="auto", interpolation="none")


def as_one_line(strokes: Any) -> np.ndarray:
    """The x and y of a line that breaks after each stroke, which is much quicker to write than many lines."""
    ends = np.array(strokes, dtype=float).reshape(-1, 2, 2)
    return np.pad(ends, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2).T
