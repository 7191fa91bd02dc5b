"""One panel: its marks, and the axes and titles around them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import NullLocator

from analytics.export.drawing.marks import draw_marks
from analytics.export.drawing.sheet import Box, Sheet
from analytics.export.drawing.texts import write_texts
from analytics.export.drawing.ticks import Limits, Ticks, numbered, ticks_of
from analytics.export.drawing.words import LINE, clipped, printable, wrapped
from analytics.figures.chart import Cells, Chart, Panel

# In ems: a tick with its gap, and the gap before a title.
TICK, GAP = 0.65, 0.4
LONGEST_TURNED_NAME = 22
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
        self.axes.set(xscale="log" if panel.x.log else "linear", yscale="log" if panel.y.log else "linear")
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
        turn = {"rotation": 90, "rotation_mode": "anchor", "ha": "right", "va": "center"} if frame.x.turned else {}
        for axis, ticks, style in ((axes.xaxis, frame.x, turn), (axes.yaxis, frame.y, {})):
            axis.set_ticks(ticks.places, ticks.labels, **style)
            axis.set_minor_locator(NullLocator())
            # Placed by hand like the titles, which spares matplotlib measuring every label again.
            axis.set_label_coords(0, 0)
        if self._framed:
            axes.spines[:].set(visible=True, color="#c8c5bf")
        else:
            has_cells = any(isinstance(mark, Cells) for mark in panel.marks)
            axes.spines["bottom"].set_visible(not panel.x.hidden and not has_cells)
            axes.spines["left"].set_visible(not panel.y.hidden and not has_cells)
        below = box.bottom + em * ((TICK + frame.x.depth) * bool(frame.x.labels) + GAP)
        sheet.write_lines(frame.x_title, box.left + box.width / 2, below, ha="center")
        sheet.write_lines(frame.y_title, box.left - left_margin, box.top + box.height / 2, turned=True, ha="center")
        sheet.write_lines(frame.title, box.left, box.top - em * (LINE * len(frame.title) + GAP / 2), weight="bold")
        write_texts(sheet, panel, box, frame.limits)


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
