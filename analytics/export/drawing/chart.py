"""Lays a chart out: its panels in a grid, and its keys beside or below them."""

from dataclasses import dataclass, replace

import numpy as np

from analytics.export.drawing.keys import Keys, width_in_a_column
from analytics.export.drawing.look import Look
from analytics.export.drawing.marks import keys_of
from analytics.export.drawing.plot import GAP, DeepPlot, Frame, Plot
from analytics.export.drawing.sheet import Box, Sheet
from analytics.export.drawing.words import LINE, wrapped
from analytics.export.settings import FigureSettings
from analytics.figures.chart import Axis, Chart, Panel

# In ems.
GUTTER, LEAST_PANEL, LEAST_BARE_PANEL = 1.2, 15, 9
# The page's letters and padding are wider than these.
SHARE_OF_LEAST_WIDTH = 0.85
SQUARE_GROWTH = 1.4
MOST_FOR_KEYS = 0.3


def chart_sheet(chart: Chart, look: Look) -> Sheet:
    sheet = Sheet(look, chart.title, chart.caption, SHARE_OF_LEAST_WIDTH * chart.least_width * look.pixel)
    em, settings, last = look.em, look.settings, len(chart.panels) - 1
    # One label serves a whole stack.
    shared_label = settings.y_label if chart.stacked else None
    panels = [_relabelled(it, settings, None if chart.stacked else settings.y_label) for it in chart.panels]
    plots = [
        DeepPlot(sheet, chart, panel) if panel.z else Plot(sheet, chart, panel, bare=chart.stacked and place < last)
        for place, panel in enumerate(panels)
    ]
    indent = (LINE + GAP) * em * bool(shared_label)
    keys, beside = _keys(sheet, chart)
    below = keys.height + em if keys.height and not beside else 0
    grid = _grid(sheet, chart, plots, sheet.across - indent - beside, sheet.down and sheet.down - below)
    sheet.set_body_height(max(grid.height + below, keys.height + em))
    for plot, box, frame in zip(plots, grid.boxes, grid.frames, strict=True):
        plot.draw(box._replace(left=box.left + sheet.left + indent, top=box.top + sheet.top), frame, grid.left_margin)
    top, bottom = grid.boxes[0].top, grid.boxes[-1].bottom
    label = wrapped(shared_label or "", (bottom - top) / em, 1)
    sheet.write_lines(label, sheet.left, sheet.top + (top + bottom) / 2, turned=True, ha="center")
    if beside:
        keys.draw(sheet.left + indent + grid.width + GUTTER * em, sheet.top + min(top, em))
    else:
        keys.draw(sheet.left, sheet.top + grid.height + em)
    return sheet


def _relabelled(panel: Panel, settings: FigureSettings, y_label: str | None) -> Panel:
    def titled(axis: Axis, title: str | None) -> Axis:
        return replace(axis, title=title or axis.title)

    z = panel.z and titled(panel.z, settings.z_label)
    return replace(panel, x=titled(panel.x, settings.x_label), y=titled(panel.y, y_label), z=z)


def _keys(sheet: Sheet, chart: Chart) -> tuple[Keys, float]:
    """The keys, and the width that they take beside the panel. That is none if they are better off below."""
    em, keys = sheet.look.em, keys_of(chart, sheet.look)
    if keys and len(chart.panels) == 1 and not chart.least_width:
        width = width_in_a_column(keys) * em
        column = Keys(sheet, keys, width)
        if width <= MOST_FOR_KEYS * sheet.across and column.height + em <= (
            sheet.down or chart.height * sheet.look.pixel + 3 * em
        ):
            return column, width + GUTTER * em
    return Keys(sheet, keys, sheet.across), 0


@dataclass(frozen=True)
class Grid:
    boxes: list[Box]
    frames: list[Frame]
    left_margin: float
    width: float
    height: float


def _grid(sheet: Sheet, chart: Chart, plots: list[Plot | DeepPlot], across: float, down: float | None) -> Grid:
    """Panels are alike in size. Their margins depend on that size, and it on them, so both are settled in turns."""
    em, is_square = sheet.look.em, plots[0].is_square
    fitting = int(across / em / (LEAST_BARE_PANEL if chart.panels[0].x.hidden else LEAST_PANEL))
    columns = max(1, min(chart.columns, len(plots), fitting))
    rows, gutter = -(-len(plots) // columns), GUTTER * em
    row_gap = gutter / 6 if chart.stacked else gutter
    cell = (across - gutter * (columns - 1)) / columns, (down / (1 if chart.stacked else rows) if down else across)
    margins = np.zeros((rows * columns, 4))
    while True:
        left, right = margins[:, [0, 2]].max(axis=0)
        tops, bottoms = margins[:, [1, 3]].reshape(rows, columns, 2).max(axis=1).T
        around = tops.sum() + bottoms.sum() + row_gap * (rows - 1)
        width = cell[0] - left - right
        height = (
            (down - around) / rows if down else chart.height * sheet.look.pixel * (SQUARE_GROWTH if is_square else 1)
        )
        if is_square:
            width = height = min(width, height)
        sheet.require_room(width, height)
        frames = [plot.frame(width, height, cell) for plot in plots]
        # Rounded up to half points and never lowered, they soon stop changing.
        needed = np.ceil(2 * em * np.array([frame.margins for frame in frames])) / 2
        if (needed <= margins[: len(plots)]).all():
            break
        margins[: len(plots)] = np.maximum(margins[: len(plots)], needed)
    starts = np.cumsum(tops + np.append(0, bottoms[:-1] + height + row_gap))
    first = left + (cell[0] - left - right - width) / 2
    boxes = [
        Box(first + at % columns * (cell[0] + gutter), starts[at // columns], width, height) for at in range(len(plots))
    ]
    return Grid(boxes, frames, left, max(box.right for box in boxes) + right, around + rows * height)
