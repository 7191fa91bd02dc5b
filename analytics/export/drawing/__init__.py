"""Draws a figure as a file. Parts are measured and placed in points, so that every format has the same layout."""

import io
import warnings

from matplotlib import style

from analytics.errors import InputError
from analytics.export.drawing.chart import chart_sheet
from analytics.export.drawing.heatmap import heatmap_sheet
from analytics.export.drawing.look import Look
from analytics.export.settings import FigureSettings, FileFormat
from analytics.figures.chart import Chart
from analytics.figures.heatmap import Window

MOST_PIXELS = 80_000_000
# Without a date, the same figure is the same bytes.
METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
}


def drawn(chart: Chart | Window, file_format: FileFormat, settings: FigureSettings | None = None) -> bytes:
    """Raises InputError if the settings leave the figure no room, or ask for too many pixels."""
    look, file = Look(settings or FigureSettings()), io.BytesIO()
    with style.context(["default", look.style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = (chart_sheet(chart, look) if isinstance(chart, Chart) else heatmap_sheet(chart, look)).figure
        if (pixels := figure.get_size_inches().prod() * look.settings.dpi**2) > MOST_PIXELS:
            raise InputError(
                f"That would be {pixels / 1e6:,.0f} million pixels, and the most is {MOST_PIXELS / 1e6:.0f} million. "
                "Lower the resolution (dpi), or make the figure smaller."
            )
        figure.savefig(file, format=file_format, dpi=look.settings.dpi, metadata=METADATA[file_format])
    return file.getvalue()
