"""Each kind of mark on matplotlib's axes, and its entry in the keys. Texts come later, once the sizes are known."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyArrowPatch

from analytics.export.drawing.keys import Key, Legend
from analytics.export.drawing.look import Look, Scale
from analytics.export.drawing.sheet import as_one_line, paint
from analytics.figures.chart import Bars, Boxes, Cells, Chart, Labels, Line, Links, Panel, Points, Rule

# More points than this, each a shape of its own, make a file that editors choke on.
MOST_VECTOR_POINTS = 5000
MOST_BOXES = 130
HALF_BAR, HALF_BOX = 0.4, 0.3
BAND_OPACITY = 0.22
# The other markers cover more than a circle of their size.
MARKER_SIZES = {"o": 1, "s": 0.88, "D": 0.8}


def scale_of(mark: Points | Cells, look: Look) -> Scale:
    assert mark.values is not None
    if isinstance(mark, Points):
        return look.scale(mark.name, "rising", mark.values)
    return look.scale(mark.name, mark.scale, np.array(mark.limits or mark.values))


def swatch(colour: str, look: Look, marker: str = "s") -> dict[str, Any]:
    return {"color": colour, "marker": marker, "markersize": 0.85 * look.em * MARKER_SIZES[marker], "mew": 0}


def keys_of(chart: Chart, look: Look) -> list[Key]:
    """One legend for all panels."""
    scales: dict[str, Key] = {}
    symbols = {}
    for mark in (mark for panel in chart.panels for mark in panel.marks):
        if isinstance(mark, Boxes | Links | Labels) or not mark.name:
            continue
        if isinstance(mark, Cells) or (isinstance(mark, Points) and mark.values is not None):
            scales[mark.name] = scale_of(mark, look)
        elif isinstance(mark, Line | Rule):
            symbols[mark.name] = _stroke(mark, look)
        elif not isinstance(mark.colour, list):
            marker = look.marker(mark.colour) if isinstance(mark, Points) else "s"
            symbols[mark.name] = swatch(look.colour(mark.colour), look, marker)
    return [*scales.values(), *[Legend(symbols)] * bool(symbols)]


def draw_marks(axes: Axes, panel: Panel, chart: Chart, look: Look) -> None:
    points = sum(len(mark.x) for it in chart.panels for mark in it.marks if isinstance(mark, Points))
    stacked = np.zeros(len(panel.x.names or panel.y.names or ()))
    for mark in panel.marks:
        match mark:
            case Points():
                _points(axes, mark, look, rasterized=points > MOST_VECTOR_POINTS)
            case Line():
                _line(axes, mark, look)
            case Bars():
                _bars(axes, mark, look, stacked, upright=panel.x.names is not None)
                stacked = stacked + np.nan_to_num(mark.values)
            case Boxes():
                _boxes(axes, mark, look)
            case Cells():
                rows, columns = mark.values.shape
                paint(axes, scale_of(mark, look).of(mark.values), (-0.5, columns - 0.5, rows - 0.5, -0.5))
            case Rule():
                (axes.axvline if mark.axis == "x" else axes.axhline)(mark.at, **_stroke(mark, look))
            case Links():
                _links(axes, mark, look)
            case Labels() if not panel.z:
                axes.update_datalim(np.column_stack([mark.x, mark.y]))


def _stroke(mark: Line | Rule, look: Look) -> dict[str, Any]:
    colour = look.colour(mark.colour)
    if isinstance(mark, Rule):
        return {"color": colour, "linewidth": 1.5 * look.pixel, "linestyle": ":"}
    width, opacity = (0.8, 0.3) if mark.faint else (1.8, 1)
    return {
        "color": colour,
        "alpha": opacity,
        "linewidth": width * look.pixel,
        "linestyle": "--" if mark.dashed else "-",
    }


def _points(axes: Axes, mark: Points, look: Look, *, rasterized: bool) -> None:
    marker, places = look.marker(mark.colour), [mark.x, mark.y]
    style: dict[str, Any] = {"marker": marker, "alpha": 0.85, "linewidths": 0, "rasterized": rasterized, "zorder": 2}
    if mark.z is not None:
        # Shading by depth would give a cluster colours that are not in the legend.
        places, style["depthshade"] = [*places, mark.z], False
    style["color"] = look.colour(mark.colour) if mark.values is None else scale_of(mark, look).of(mark.values) / 255
    style["s"] = (mark.size * look.pixel * MARKER_SIZES[marker]) ** 2
    axes.scatter(*places, **style)


def _line(axes: Axes, mark: Line, look: Look) -> None:
    if mark.low is not None and mark.high is not None:
        axes.fill_between(mark.x, mark.low, mark.high, color=look.colour(mark.colour), alpha=BAND_OPACITY, linewidth=0)
    axes.plot(mark.x, mark.y, marker="o" * mark.dots, markersize=5 * look.pixel, mew=0, **_stroke(mark, look))


def _blocks(places: np.ndarray, half: float, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    corners = [(places - half, low), (places + half, low), (places + half, high), (places - half, high)]
    return np.array(corners).transpose(2, 0, 1)


def _bars(axes: Axes, mark: Bars, look: Look, base: np.ndarray, *, upright: bool) -> None:
    shown = np.flatnonzero(np.isfinite(mark.values))
    blocks = _blocks(shown, HALF_BAR, base[shown], (base + mark.values)[shown])
    colours = [look.colour(mark.colour[at] if isinstance(mark.colour, list) else mark.colour) for at in shown]
    bars = PolyCollection(list(blocks if upright else blocks[..., ::-1]), facecolors=colours, linewidths=0, snap=False)
    (bars.sticky_edges.y if upright else bars.sticky_edges.x).append(0)
    axes.add_collection(bars)


def _boxes(axes: Axes, mark: Boxes, look: Look) -> None:
    lowest, low, median, high, highest = mark.quantiles
    places, colour = np.arange(len(median)), look.colour(mark.colour)
    if len(places) > MOST_BOXES:
        # Boxes that are thinner than their own outlines would merge into one block.
        for ends in ((lowest, highest), (low, high)):
            axes.fill_between(places, *ends, step="mid", color=colour, alpha=BAND_OPACITY, linewidth=0)
        axes.step(places, median, where="mid", color=colour, linewidth=look.pixel)
        return
    blocks, fill = list(_blocks(places, HALF_BOX, low, high)), to_rgba(colour, 0.35)
    axes.add_collection(PolyCollection(blocks, facecolors=[fill], edgecolors=colour, linewidths=look.pixel))
    axes.vlines(np.tile(places, 2), np.append(lowest, high), np.append(low, highest), colour, linewidth=look.pixel)
    axes.hlines(median, places - HALF_BOX, places + HALF_BOX, colour, linewidth=2 * look.pixel)


def _links(axes: Axes, mark: Links, look: Look) -> None:
    ends, colour = mark.ends.reshape(-1, 2, 2), look.colour(mark.colour)
    if not mark.arrows:
        axes.plot(*as_one_line(ends), color=colour, linewidth=look.pixel)
        return
    axes.update_datalim(ends.reshape(-1, 2))
    head: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": look.em, "shrinkA": 0, "shrinkB": 0}
    for start, end in ends:
        axes.add_artist(FancyArrowPatch(start, end, color=colour, linewidth=look.pixel, zorder=3, **head))
