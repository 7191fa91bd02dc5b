"""The texts inside a panel. They are placed last, since what fits depends on the panel's size."""

from itertools import combinations

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle

from analytics.export.drawing.look import INK
from analytics.export.drawing.marks import scale_of
from analytics.export.drawing.sheet import Box, Sheet
from analytics.export.drawing.ticks import Limits, share_of
from analytics.export.drawing.words import LINE, widest, width_of
from analytics.figures.chart import Cells, Labels, Panel

# In ems. Smaller text than the least is left out, as nobody could read it.
NAME_SIZE, LEAST_SIZE, PADDING, CLEARANCE = 0.9, 0.55, 0.35, 0.5
# Where a name is tried: above its point, below, to either side, and then at the corners.
DIRECTIONS = ((0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1))


def ink_on(colour: str | tuple[float, float, float]) -> str:
    return INK if np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) > 0.5 else "white"


def write_texts(sheet: Sheet, panel: Panel, box: Box, limits: tuple[Limits, Limits]) -> None:
    def on_sheet(x: np.ndarray, y: np.ndarray) -> list[tuple[float, float]]:
        across, up = share_of(x, limits[0], log=panel.x.log), share_of(y, limits[1], log=panel.y.log)
        return list(zip(box.left + across * box.width, box.bottom - up * box.height, strict=True))

    names: list[tuple[float, float, str, str]] = []
    boxed: list[tuple[float, float, str, str]] = []
    for mark in panel.marks:
        if isinstance(mark, Labels):
            places, colour = on_sheet(mark.x, mark.y), sheet.look.colour(mark.colour)
            (boxed if mark.boxed else names).extend(
                (*at, text, colour) for at, text in zip(places, mark.texts, strict=True)
            )
        elif isinstance(mark, Cells) and mark.texts:
            rows, columns = np.indices(mark.values.shape).reshape(2, -1)
            _write_in_cells(sheet, mark, box, on_sheet(columns, rows))
    _write_names(sheet, names, box)
    _write_boxed(sheet, boxed, box)


def _write_in_cells(sheet: Sheet, mark: Cells, box: Box, places: list[tuple[float, float]]) -> None:
    texts, (rows, columns), em = [text for row in mark.texts or () for text in row], mark.values.shape, sheet.look.em
    size = min(1, box.width / columns / em / (widest(texts) + PADDING), box.height / rows / em / LINE)
    fills = scale_of(mark, sheet.look).of(mark.values).reshape(-1, 4) / 255
    for text, place, fill in zip(texts, places, fills, strict=True):
        if text and size >= LEAST_SIZE:
            sheet.write(text, *place, size=size, ha="center", color=ink_on(tuple(fill[:3])) if fill[3] else INK)


def _write_names(sheet: Sheet, names: list[tuple[float, float, str, str]], panel: Box) -> None:
    """Each takes the first free place beside its point. One that finds none is left out."""
    em, taken = sheet.look.em, list[Box]()
    points = [Box(x - 0.3 * em, y - 0.3 * em, 0.6 * em, 0.6 * em) for x, y, _, _ in names]
    backing = {"facecolor": "white", "alpha": 0.6, "linewidth": 0, "pad": 0}
    for x, y, text, colour in names:
        lines = text.split("\n")
        width, height = (widest(lines) + PADDING) * NAME_SIZE * em, len(lines) * LINE * NAME_SIZE * em
        reach = np.array([width, height]) / 2 + CLEARANCE * em
        corners = [x - width / 2, y - height / 2] + reach * DIRECTIONS
        tried = (Box(left, top, width, height) for left, top in corners)
        free = [box for box in tried if panel.holds(box) and not any(map(box.overlaps, taken))]
        if free:
            taken.append(box := min(free, key=lambda box: any(map(box.overlaps, points))))
            sheet.write_lines(
                lines, box.left + width / 2, box.top, size=NAME_SIZE, ha="center", color=colour, bbox=backing
            )


def _write_boxed(sheet: Sheet, labels: list[tuple[float, float, str, str]], panel: Box) -> None:
    """None can be left out, so all shrink alike until no two touch."""
    if not labels:
        return
    em, lines = sheet.look.em, [text.split("\n") for _, _, text, _ in labels]
    places = np.array([label[:2] for label in labels])
    halves = em * (np.array([[max(map(width_of, it)), LINE * len(it)] for it in lines]) / 2 + PADDING)
    to_edges = np.minimum(places - [panel.left, panel.top], [panel.right, panel.bottom] - places)
    apart = [
        (np.abs(places[one] - places[other]) / (halves[one] + halves[other] + PADDING * em)).max()
        for one, other in combinations(range(len(labels)), 2)
    ]
    size = min(1, (to_edges / halves).min(), *apart)
    for (x, y, _, colour), text, half in zip(labels, lines, halves * size, strict=True):
        frame = Rectangle(
            (x - half[0], y - half[1]), *2 * half, fc="white", ec=colour, lw=1.5 * sheet.look.pixel * size
        )
        sheet.paper.add_artist(frame)
        sheet.write_lines(text, x, y - half[1] + PADDING * size * em, size=size, ha="center")
