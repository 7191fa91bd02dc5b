"""A cluster has one colour everywhere."""

from collections.abc import Sequence
from colorsys import hls_to_rgb

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets stay apart for colour-blind readers.
DISTINCT = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933",
    "#882255", "#44aa99", "#661100", "#ddcc77",
)  # fmt: skip
# An exported figure may take another: Paul Tol's bright colours, ColorBrewer's Dark2, or greys, which repeat.
PALETTES = {
    "page": DISTINCT,
    "bright": ("#4477aa", "#ee6677", "#228833", "#ccbb44", "#66ccee", "#aa3377"),
    "dark": ("#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#e6ab02", "#a6761d", "#666666"),
    "greys": ("#111111", "#8c8c8c", "#4d4d4d", "#d4d4d4"),
}
UNASSIGNED = "#b4b4b4"
MOST_DRAWN = 200
GOLDEN_TURN = 0.381966
ROLES = {"main": DISTINCT[0], "second": DISTINCT[1], "warning": "#c24e00", "muted": "#6c737c", "ink": "#22262b"}
# Evenly spaced stops: of viridis, of ColorBrewer's RdBu, and from white to the main colour.
SCALES = {
    "rising": ("#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"),
    "diverging": ("#2166ac", "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", "#b2182b"),
    "shades": ("#f7f9fb", DISTINCT[0]),
}


def colour_of_cluster(number: int, palette: Sequence[str] = DISTINCT) -> str:
    if number <= len(palette) or palette is PALETTES["greys"]:
        return palette[(number - 1) % len(palette)] if number else UNASSIGNED
    channels = hls_to_rgb(number * GOLDEN_TURN % 1, (0.35, 0.5, 0.65)[number % 3], 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def shape_of_cluster(number: int, palette: Sequence[str] = DISTINCT) -> str:
    """Shapes keep clusters apart once the colours that can be told apart have run out."""
    return ("circle", "diamond", "square")[max(number - 1, 0) // len(palette) % 3]


def page_colours() -> dict[str, object]:
    numbers = range(MOST_DRAWN + 1)
    by_number = {"numbered": list(map(colour_of_cluster, numbers)), "shapes": list(map(shape_of_cluster, numbers))}
    return by_number | {"named": ROLES, "scales": SCALES}
