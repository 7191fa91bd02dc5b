"""Draws a window of the heatmap. Rows and columns are laid out alike: a tree, tracks, the cells, and then names."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection

from analytics.export.drawing.keys import Key, Keys, Legend
from analytics.export.drawing.look import INK, Look, Scale
from analytics.export.drawing.marks import swatch
from analytics.export.drawing.plot import LONGEST_TURNED_NAME
from analytics.export.drawing.sheet import Box, Sheet, as_one_line
from analytics.export.drawing.texts import ink_on
from analytics.export.drawing.ticks import NAME_PITCH, SMALLEST_NAME
from analytics.export.drawing.words import LINE, clipped, fitted, widest, width_of, wrapped
from analytics.figures.grid import Colouring
from analytics.figures.heatmap import Strip, Window
from analytics.figures.scatter import MOST_IN_LEGEND

# In ems.
TRACK, BAND, GAP, BETWEEN_TRACKS = 1.15, 2.1, 0.4, 0.12
ROW_TREE, COLUMN_TREE, USUAL_HEIGHT, TALLEST_ROW, LONGEST_TRACK_NAME = 8, 4.5, 48, 2, 14
# Up to so many rows, the figure grows to name them all.
MOST_ROWS_NAMED = 100
SHARE_FOR_NAMES = 0.33
LEAST_POINTS_PER_BAND = 5


def heatmap_sheet(window: Window, look: Look) -> Sheet:
    sheet, em, settings = Sheet(look, window.title, window.caption), look.em, look.settings
    scale = look.scale(window.unit, window.scale, np.array(window.limits))
    keys = Keys(sheet, _keys(window, scale, look), sheet.across)
    below = keys.height + em
    room = sheet.across, sheet.down - below if sheet.down else sheet.across
    rows = Side(sheet, window.rows, True, min(ROW_TREE * em, room[0] / 7), settings.y_label or "")
    columns = Side(sheet, window.columns, False, min(COLUMN_TREE * em, room[1] / 9), settings.x_label or "")
    right, bottom = SHARE_FOR_NAMES * room[0], min(SHARE_FOR_NAMES * room[1], LONGEST_TURNED_NAME * em)
    rows.start, columns.start = sheet.top + columns.depth, sheet.left + rows.depth
    # Each side's names take from the other's length, so they are chosen for the least length that can be left.
    if sheet.down:
        rows.length = room[1] - columns.depth - columns.reach(rows, bottom, assume_names=True)
    else:
        named = rows.count * NAME_PITCH * (rows.count <= MOST_ROWS_NAMED)
        rows.length = em * min(TALLEST_ROW * rows.count, max(USUAL_HEIGHT, named))
    columns.length = sheet.across - rows.depth - rows.reach(columns, right)
    under = columns.reach(rows, bottom)
    if sheet.down:
        rows.length = room[1] - columns.depth - under
    sheet.require_room(rows.length, columns.length)
    sheet.set_body_height(columns.depth + rows.length + under + below)
    sheet.paint(scale.of(window.values), Box(columns.start, rows.start, columns.length, rows.length))
    rows.draw(columns)
    columns.draw(rows)
    keys.draw(sheet.left, rows.end + under + em)
    return sheet


def _keys(window: Window, scale: Scale, look: Look) -> list[Key]:
    def legend(track: Colouring) -> Legend:
        names, codes = [*(track.classes or ()), track.unclassed], np.unique(track.values).tolist()
        shown = sorted(codes, key=lambda code: code < 0)[:MOST_IN_LEGEND]
        title = track.name + f" (the first {len(shown)} of {len(codes)})" * (len(shown) < len(codes))
        return Legend({names[code]: swatch(look.colour(track.colour_of(code)), look) for code in shown}, title)

    # Clusters that lie in bands have their numbers written on them.
    tracks = [it for strip in (window.rows, window.columns) for it in strip.tracks[bool(len(strip.bands)) :]]
    quantities = [_scale_of(track) for track in tracks if track.classes is None]
    return [scale, *quantities, *(legend(track) for track in tracks if track.classes is not None)]


def _scale_of(track: Colouring) -> Scale:
    return Scale.spanning(track.name, "rising", track.values.astype(float))


@dataclass
class Side:
    """The places lie `along` it, from `start` on. The tree and the tracks lie `across` it, before the cells."""

    sheet: Sheet
    strip: Strip
    is_rows: bool
    tree: float
    label: str
    start: float = 0
    length: float = 0
    names: list[str] = field(default_factory=list)
    name_size: float = 1
    other_tracks: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        return self.strip.stop - self.strip.start

    @property
    def end(self) -> float:
        return self.start + self.length

    @property
    def track_depths(self) -> list[float]:
        has_bands = bool(len(self.strip.bands))
        return [self.sheet.look.em * (BAND if has_bands and not at else TRACK) for at in range(len(self.strip.tracks))]

    @property
    def depth(self) -> float:
        gap = GAP * self.sheet.look.em
        return (self.tree + gap / 2) * bool(self.strip.links) + sum(self.track_depths) + gap * bool(self.strip.tracks)

    def reach(self, other: Side, room: float, *, assume_names: bool = False) -> float:
        """Choose the words beyond the cells, and tell how far they reach. The other side's tracks are named there."""
        em = self.sheet.look.em
        self.name_size = 1 if assume_names else min(1, self.length / self.count / em / NAME_PITCH)
        has_names = self.name_size >= SMALLEST_NAME - 1e-9 and self.strip.names
        self.names = fitted(self.strip.names or [], room / em) if has_names else []
        track_room = min(room / em, LONGEST_TRACK_NAME)
        self.other_tracks = [clipped(track.name, track_room, bold=True) for track in other.strip.tracks]
        return em * (
            GAP + max(self._names_depth + (LINE + GAP) * bool(self.label), widest(self.other_tracks, bold=True))
        )

    @property
    def _names_depth(self) -> float:
        return widest(self.names) * self.name_size

    def _along(self, places: Any) -> Any:
        return (
            self.start
            + (np.clip(places, self.strip.start, self.strip.stop) - self.strip.start) * self.length / self.count
        )

    def _on_sheet(self, corners: list[tuple[Any, Any]]) -> list[np.ndarray]:
        """Shapes from their corners, each given as where all shapes have it along and across."""
        shapes = np.array([np.broadcast_arrays(*corner) for corner in corners]).transpose(2, 0, 1)
        return list(shapes[..., ::-1] if self.is_rows else shapes)

    def _write_outwards(self, text: str, along: float, across: float, **style: Any) -> None:
        if self.is_rows:
            self.sheet.write(text, across, along, **style)
        else:
            self.sheet.write(text, along, across, turned=True, ha="right", **style)

    def draw(self, other: Side) -> None:
        em, across = self.sheet.look.em, other.start - self.depth
        if self.strip.links:
            self._draw_tree(across)
            across += self.tree + GAP * em / 2
        for track, depth, name in zip(self.strip.tracks, self.track_depths, other.other_tracks, strict=True):
            self._draw_track(track, across, depth - BETWEEN_TRACKS * em)
            other._write_outwards(name, across + depth / 2, self.end + GAP * em, weight="bold")
            if track is self.strip.tracks[0] and len(self.strip.bands):
                self._mark_bands(across + (depth - BETWEEN_TRACKS * em) / 2, other)
            across += depth
        for place, name in enumerate(self.names, self.strip.start):
            self._write_outwards(name, self._along(place + 0.5), other.end + GAP * em, size=self.name_size)
        middle = self.start + self.length / 2, other.end + em * (2 * GAP + self._names_depth)
        x, y = middle[::-1] if self.is_rows else middle
        self.sheet.write_lines(wrapped(self.label, self.length / em, 1), x, y, turned=self.is_rows, ha="center")

    def _draw_tree(self, across: float) -> None:
        """What reaches beyond the window is cut off at its edge."""
        first, first_height, second, second_height, height = np.array(self.strip.links).T
        strokes = [
            (first, first_height, first, height),
            (first, height, second, height),
            (second, height, second, second_height),
        ]
        start, low, end, high = np.concatenate(strokes, axis=1)
        shown = (np.minimum(low, high) <= 1) & (end >= self.strip.start) & (start <= self.strip.stop)
        ends = [
            (self._along(at[shown]), across + self.tree * (1 - np.minimum(up[shown], 1)))
            for at, up in ((start, low), (end, high))
        ]
        self.sheet.paper.plot(*as_one_line(self._on_sheet(ends)), color=INK, linewidth=0.8 * self.sheet.look.hairline)

    def _draw_track(self, track: Colouring, across: float, depth: float) -> None:
        firsts = np.flatnonzero(np.append(True, track.values[1:] != track.values[:-1]))
        edges, values = self._along(np.append(self.strip.edges[firsts], self.strip.stop)), track.values[firsts]
        if track.classes is None:
            colours: Any = _scale_of(track).of(values.astype(float)) / 255
        else:
            colours = [self.sheet.look.colour(track.colour_of(code)) for code in values.tolist()]
        corners = [(edges[:-1], across), (edges[1:], across), (edges[1:], across + depth), (edges[:-1], across + depth)]
        blocks = PolyCollection(self._on_sheet(corners), facecolors=colours, linewidths=0, antialiaseds=False)
        self.sheet.paper.add_collection(blocks, autolim=False)

    def _mark_bands(self, middle: float, other: Side) -> None:
        look, (numbers, firsts, ends) = self.sheet.look, self.strip.bands.T
        starts, stops = self._along(firsts), self._along(ends)
        if 1 < len(numbers) < self.length / LEAST_POINTS_PER_BAND:
            lines = self._on_sheet([(starts[1:], other.start), (starts[1:], other.end)])
            self.sheet.paper.add_collection(
                LineCollection(lines, colors="white", linewidths=2 * look.hairline), autolim=False
            )
        for number, start, stop in zip(numbers.tolist(), starts, stops, strict=True):
            if number and (stop - start) / look.em >= (
                NAME_PITCH if self.is_rows else width_of(str(number), bold=True) + 0.1
            ):
                x, y = (middle, (start + stop) / 2) if self.is_rows else ((start + stop) / 2, middle)
                self.sheet.write(
                    str(number), x, y, size=0.9, ha="center", weight="bold", color=ink_on(look.colour(number))
                )
