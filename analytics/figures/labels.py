"""Names beside the points of a scatter plot."""

from collections.abc import Sequence

import numpy as np

from analytics.figures.chart import Colour, Labels
from analytics.figures.display import short_labels

# A narrow panel, and a letter, in pixels.
PANEL, LETTER = np.array([560, 420]), np.array([6.5, 14])


def uncrowded(places: np.ndarray, names: Sequence[str], extent: np.ndarray, colour: Colour = "ink") -> Labels:
    """Label the places in turn, skipping each that would run into an earlier one. `extent` is what the panel spans."""
    texts = short_labels(list(names))
    pixels = places[:, :2] / np.where(extent[:2] > 0, extent[:2], 1) * PANEL
    sizes = np.array([[len(text) + 1, 1] for text in texts]).reshape(-1, 2) * LETTER
    kept: list[int] = []
    for place in range(len(texts)):
        if (np.abs(pixels[kept] - pixels[place]) >= (sizes[kept] + sizes[place]) / 2).any(axis=1).all():
            kept.append(place)
    return Labels(places[kept, 0], places[kept, 1], [texts[place] for place in kept], colour)
