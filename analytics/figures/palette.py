"""A cluster has one colour everywhere."""

from colorsys import hls_to_rgb

# Okabe and Ito's colours, then Paul Tol's muted ones: both sets stay apart for colour-blind readers.
DISTINCT = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933",
    "#882255", "#44aa99", "#661100", "#ddcc77",
)  # fmt: skip
UNASSIGNED = "#b4b4b4"
GOLDEN_TURN = 0.381966


def colour_of_cluster(number: int) -> str:
    if number <= len(DISTINCT):
        return DISTINCT[number - 1] if number else UNASSIGNED
    channels = hls_to_rgb(number * GOLDEN_TURN % 1, (0.35, 0.5, 0.65)[number % 3], 0.55)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)
