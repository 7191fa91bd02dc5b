"""The colours and sizes that the settings come to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize

from analytics.errors import InputError
from analytics.export.settings import FigureSettings
from analytics.figures.chart import Colour
from analytics.figures.palette import PALETTES, ROLES, SCALES, colour_of_cluster, shape_of_cluster

INK, MUTED = ROLES["ink"], ROLES["muted"]
MARKERS = {"circle": "o", "diamond": "D", "square": "s"}
LIBRARY_SCALES = {"magma": "magma", "cividis": "cividis", "greys": "Greys", "purple_orange": "PuOr_r"}
# Charts give their sizes in the page's pixels, where text has this size.
PAGE_FONT_PIXELS = 12


@dataclass(frozen=True)
class Scale:
    name: str
    colours: Colormap
    low: float
    high: float

    def of(self, values: np.ndarray) -> np.ndarray:
        """Red, green, blue and opacity as bytes. A missing value is clear."""
        return self.colours(Normalize(self.low, self.high)(np.ma.masked_invalid(values)), bytes=True)

    @classmethod
    def spanning(cls, name: str, scale: str, values: np.ndarray) -> Scale:
        known = values[np.isfinite(values)]
        low, high = (float(known.min()), float(known.max())) if known.size else (0, 1)
        if scale in LIBRARY_SCALES:
            colours = colormaps[LIBRARY_SCALES[scale]]
        else:
            colours = LinearSegmentedColormap.from_list(scale, SCALES[scale])
        return cls(name, colours, low, high if high > low else low + max(1, abs(low)))


@dataclass(frozen=True)
class Look:
    """Everything grows with the font, so sizes are in ems."""

    settings: FigureSettings

    @property
    def em(self) -> float:
        return self.settings.font_size

    @property
    def pixel(self) -> float:
        return self.em / PAGE_FONT_PIXELS

    @property
    def hairline(self) -> float:
        return self.em / 14

    @property
    def style(self) -> dict[str, Any]:
        return {
            # It comes with matplotlib. A reader of an SVG may lack it, and the others are narrower, so they fit too.
            "font.sans-serif": ["DejaVu Sans", "Arial", "Helvetica"],
            "font.size": self.em,
            "text.color": INK,
            "text.parse_math": False,
            "text.hinting": "no_hinting",
            "svg.fonttype": "none",
            "svg.hashsalt": "corazon",
            "pdf.fonttype": 42,
            "axes.edgecolor": INK,
            "axes.facecolor": "none",
            "axes.linewidth": self.hairline,
            "axes.titley": 1,
            "grid.color": "#e2e0db",
            "grid.linewidth": self.hairline,
            "xtick.color": INK,
            "ytick.color": INK,
        }

    def colour(self, colour: Colour) -> str:
        palette = PALETTES[self.settings.palette]
        if isinstance(colour, str):
            return (ROLES | {"main": palette[0], "second": palette[1]})[colour]
        return colour_of_cluster(colour, palette)

    def marker(self, colour: Colour) -> str:
        return MARKERS[shape_of_cluster(0 if isinstance(colour, str) else colour, PALETTES[self.settings.palette])]

    def scale(self, name: str, own: str, values: np.ndarray) -> Scale:
        """The figure's main scale, which spans the `values` unless the settings say otherwise."""
        settings, spanning = self.settings, Scale.spanning(name, self.settings.scale or own, values)
        low = spanning.low if settings.low is None else settings.low
        high = spanning.high if settings.high is None else settings.high
        if low >= high:
            raise InputError(f"The colours would run from {low:.3g} up to {high:.3g}. Set both ends (low, high).")
        return Scale(name, spanning.colours, low, high)
