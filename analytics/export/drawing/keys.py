"""What the colours mean: legends and colour scales, flowed into lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analytics.export.drawing.look import INK, Scale
from analytics.export.drawing.sheet import Box, Sheet
from analytics.export.drawing.ticks import Ticks, numbered, share_of
from analytics.export.drawing.words import LINE, clipped, fitted, widest, width_of

# In ems.
SYMBOL, GAP, PITCH, RAMP, RAMP_HEIGHT, BETWEEN_KEYS = 1.8, 1.1, 1.35, 10, 0.8, 0.4
SCALE_HEIGHT = 2 * LINE + RAMP_HEIGHT + 0.5


@dataclass(frozen=True)
class Legend:
    """Each name's symbol is given as the properties of a line: a marker, or a stroke."""

    symbols: dict[str, dict[str, Any]]
    title: str = ""


type Key = Legend | Scale


def width_in_a_column(keys: Sequence[Key]) -> float:
    """In ems, with one entry to a line."""
    return max(
        max(RAMP, width_of(key.name, bold=True)) + GAP
        if isinstance(key, Scale)
        else SYMBOL + widest([*key.symbols]) + 0.1
        for key in keys
    )


class Keys:
    """The keys, laid out in this width. Short ones share a line."""

    def __init__(self, sheet: Sheet, keys: Sequence[Key], width: float) -> None:
        self._sheet, self._room = sheet, width / sheet.look.em
        self._placed: list[tuple[float, float, str, dict[str, Any] | Scale | None]] = []
        self._x = self._y = self._bottom = 0.0
        for key in keys:
            if isinstance(key, Scale):
                name = clipped(key.name, self._room, bold=True)
                self._add(name, key, max(RAMP + GAP, width_of(name, bold=True)), SCALE_HEIGHT)
            else:
                self._add_legend(key)
        self.height = self._bottom * sheet.look.em

    def _add_legend(self, legend: Legend) -> None:
        if self._placed:
            self._x, self._y = 0, self._bottom + BETWEEN_KEYS
        if title := clipped(legend.title, self._room, bold=True):
            self._add(title, None, width_of(title, bold=True), PITCH)
        names = fitted([*legend.symbols], self._room - SYMBOL)
        widths = [SYMBOL + width_of(name) for name in names]
        # Entries that need several lines stand in columns.
        if self._x + sum(widths) + GAP * (len(widths) - 1) > self._room:
            self._x, self._y, widths = 0, self._bottom if title else self._y, [max(widths)] * len(widths)
        for name, symbol, width in zip(names, legend.symbols.values(), widths, strict=True):
            self._add(name, symbol, width, PITCH)

    def _add(self, text: str, symbol: dict[str, Any] | Scale | None, width: float, height: float) -> None:
        if self._x and self._x + width > self._room:
            self._x, self._y = 0, self._bottom
        self._placed.append((self._x, self._y, text, symbol))
        self._x, self._bottom = self._x + width + GAP, max(self._bottom, self._y + height)

    def draw(self, left: float, top: float) -> None:
        sheet, em = self._sheet, self._sheet.look.em
        for across, down, text, symbol in self._placed:
            x, y = left + across * em, top + (down + PITCH / 2) * em
            if isinstance(symbol, dict):
                ends = [0.7] if "marker" in symbol else [0, SYMBOL - 0.4]
                sheet.paper.plot(x + em * np.array(ends), [y] * len(ends), **symbol)
                sheet.write(text, x + SYMBOL * em, y)
            else:
                sheet.write(text, x, y, weight="bold")
            if isinstance(symbol, Scale):
                self._draw_ramp(symbol, Box(x, y + LINE / 2 * em, min(RAMP, self._room) * em, RAMP_HEIGHT * em))

    def _draw_ramp(self, scale: Scale, box: Box) -> None:
        sheet, em, limits = self._sheet, self._sheet.look.em, (scale.low, scale.high)
        sheet.paint(scale.of(np.linspace(*limits, 256)[None]), box)
        ticks = numbered(limits, box.width / em, level=True)
        if len(ticks.places) < 2:
            ticks = Ticks(limits, [f"{float(f'{end:.3g}'):,g}".replace("-", "−") for end in limits])
        places = box.left + box.width * share_of(np.array(ticks.places), limits)
        sheet.paper.vlines(places, box.bottom, box.bottom + 0.25 * em, INK, linewidth=sheet.look.hairline)
        for x, label in zip(places, ticks.labels, strict=True):
            half = width_of(label) * em / 2
            middle = np.clip(x, box.left + half - 0.5 * em, box.right - half + 0.5 * em)
            sheet.write(label, middle, box.bottom + (0.25 + LINE / 2) * em, ha="center")
