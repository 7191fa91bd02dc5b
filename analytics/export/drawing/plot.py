"""One panel: its marks, and the axes and titles around them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from analytics.export.drawing.look import INK
from analytics.export.drawing.marks import draw_marks
from analytics.export.drawing.sheet import Box, Sheet, as_one_line
from analytics.export.drawing.texts import write_texts
from analytics.export.drawing.ticks import Limits, Ticks, numbered, share_of, ticks_of
from analytics.export.drawing.words import LINE, clipped, printable, wrapped
from analytics.figures.chart import Cells, Chart, Panel

# In ems: a tick, the same with its gap, and the gap before a title.
TICK_LENGTH, TICK, GAP = 0.35, 0.65, 0.4
LONGEST_TURNED_NAME = 18
# The most that names may take of the room that their panel has.
SHARE_FOR_NAMES = 0.45
MOST_TITLE_LINES = 3


@dataclass(frozen=True)
class Frame:
    """What surrounds a panel of some size."""

    limits: tuple[Limits, Limits]
    x: Ticks
    y: Ticks
    x_title: list[str]
    y_title: list[str]
    title: list[str]

    @property
    def margins(self) -> np.ndarray:
        """Left, top, right and bottom, in ems."""
        left, bottom = (
            (TICK + ticks.depth) * bool(ticks.labels) + (GAP + LINE * len(title)) * bool(title)
            for ticks, title in ((self.y, self.y_title), (self.x, self.x_title))
        )
        top = LINE * len(self.title) + GAP * bool(self.title)
        return np.maximum([left, top, 0, bottom], [self.x.overhang, self.y.overhang] * 2)


class Plot:
    """A `bare` one shares the x axis of the panel below it."""

    def __init__(self, sheet: Sheet, chart: Chart, panel: Panel, *, bare: bool) -> None:
        self.sheet, self.panel, self.bare = sheet, panel, bare
        self.axes = sheet.figure.add_axes((0, 0, 1, 1))
        self.axes.set_axis_off()
        self.axes.set(**{f"{name}scale": "log" for name, axis in (("x", panel.x), ("y", panel.y)) if axis.log})
        draw_marks(self.axes, panel, chart, sheet.look)
        self.axes.autoscale()
        self.limits = panel.x.limits or self.axes.get_xlim(), panel.y.limits or self.axes.get_ylim()
        self._framed = panel.x.hidden and len(chart.panels) > 1

    @property
    def is_square(self) -> bool:
        return self.panel.equal and self.panel.x.names is not None

    def frame(self, width: float, height: float, cell: tuple[float, float]) -> Frame:
        """`cell` is the room for the panel together with its margins."""
        panel, em = self.panel, self.sheet.look.em
        limits = self._equal_limits(width, height) if panel.equal and not self.is_square else self.limits
        across, down = (SHARE_FOR_NAMES * length / em for length in cell)
        x = ticks_of(panel.x, limits[0], width / em, level=True, room=min(down, LONGEST_TURNED_NAME))
        y = ticks_of(panel.y, limits[1], height / em, level=False, room=across / (1 + 0.3 * self.is_square))
        return Frame(
            limits,
            Ticks() if self.bare else x,
            y,
            wrapped(panel.x.title * (not self.bare), width / em, MOST_TITLE_LINES),
            wrapped(panel.y.title, height / em, MOST_TITLE_LINES),
            wrapped(panel.title, width / em, 2, bold=True),
        )

    def _equal_limits(self, width: float, height: float) -> tuple[Limits, Limits]:
        ends, lengths = np.array(self.limits), np.array([width, height])
        halves = lengths * (np.ptp(ends, axis=1) / lengths).max() / 2
        x, y = ((middle - half, middle + half) for middle, half in zip(ends.mean(axis=1), halves, strict=True))
        return x, y

    def draw(self, box: Box, frame: Frame, left_margin: float) -> None:
        sheet, axes, panel, em = self.sheet, self.axes, self.panel, self.sheet.look.em
        sheet.place(axes, box)
        axes.set(xlim=frame.limits[0], ylim=frame.limits[1])
        self._draw_axes(box, frame)
        below = box.bottom + em * ((TICK + frame.x.depth) * bool(frame.x.labels) + GAP)
        sheet.write_lines(frame.x_title, box.left + box.width / 2, below, ha="center")
        sheet.write_lines(frame.y_title, box.left - left_margin, box.top + box.height / 2, turned=True, ha="center")
        sheet.write_lines(frame.title, box.left, box.top - em * (LINE * len(frame.title) + GAP / 2), weight="bold")
        write_texts(sheet, panel, box, frame.limits)

    def _draw_axes(self, box: Box, frame: Frame) -> None:
        """On the paper itself: matplotlib's own ticks are five objects each, and took nearly half of all the time."""
        sheet, panel, em, x, y = self.sheet, self.panel, self.sheet.look.em, frame.x, frame.y
        across = box.left + box.width * share_of(np.array(x.places), frame.limits[0], log=panel.x.log)
        up = box.bottom - box.height * share_of(np.array(y.places), frame.limits[1], log=panel.y.log)
        for place, label in zip(across, x.labels, strict=True):
            below = box.bottom + em * (TICK if x.turned else TICK + LINE / 3)
            sheet.write(label, place, below, size=x.size, turned=x.turned, ha="right" if x.turned else "center")
        for place, label in zip(up, y.labels, strict=True):
            sheet.write(label, box.left - TICK * em, place, size=y.size, ha="right")
        strokes = [(place, box.bottom, place, box.bottom + TICK_LENGTH * em) for place in across]
        strokes += [(box.left, place, box.left - TICK_LENGTH * em, place) for place in up]
        if not any(isinstance(mark, Cells) for mark in panel.marks):
            strokes += [(box.left, box.bottom, box.right, box.bottom)] * (not panel.x.hidden)
            strokes += [(box.left, box.top, box.left, box.bottom)] * (not panel.y.hidden)
        sheet.paper.plot(*as_one_line(strokes), color=INK, linewidth=sheet.look.hairline)
        if self._framed:
            outline = Rectangle(box[:2], box.width, box.height, fill=False, color="#c8c5bf", lw=sheet.look.hairline)
            sheet.paper.add_artist(outline)


class DeepPlot:
    """Points in three dimensions, seen from one corner. matplotlib puts the axes' labels inside the panel."""

    is_square = True
    # The room that labels need on each side, in ems.
    LABELS = 4.5

    def __init__(self, sheet: Sheet, chart: Chart, panel: Panel) -> None:
        self.sheet, self.panel = sheet, panel
        self.axes: Any = sheet.figure.add_axes((0, 0, 1, 1), projection="3d", elev=20, azim=-50)
        draw_marks(self.axes, panel, chart, sheet.look)

    def frame(self, width: float, height: float, cell: tuple[float, float]) -> Frame:
        title = wrapped(self.panel.title, width / self.sheet.look.em, 2, bold=True)
        return Frame((self.axes.get_xlim(), self.axes.get_ylim()), Ticks(), Ticks(), [], [], title)

    def draw(self, box: Box, frame: Frame, left_margin: float) -> None:
        sheet, axes, panel, em = self.sheet, self.axes, self.panel, self.sheet.look.em
        side = box.width - 2 * self.LABELS * em
        sheet.require_room(side / 5)
        sheet.place(axes, box)
        axes.set_box_aspect((1, 1, 1), zoom=side / box.width)
        for axis, given in zip((axes.xaxis, axes.yaxis, axes.zaxis), (panel.x, panel.y, panel.z), strict=True):
            assert given
            ticks = numbered(axis.get_view_interval(), 0.4 * side / em, level=True)
            axis.set_ticks(ticks.places, ticks.labels)
            axis.set_tick_params(pad=0)
            axis.set_label_text(printable(clipped(given.title, 0.8 * side / em)))
            axis.labelpad = 0
            axis.set_pane_color("#fafaf9")
            axis.line.set_linewidth(sheet.look.hairline)
        sheet.write_lines(frame.title, box.left, box.top - em * LINE * len(frame.title), weight="bold")
