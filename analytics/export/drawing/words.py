"""Measures text and makes it fit. Widths are in ems."""

import re
from collections.abc import Sequence
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from analytics.figures.display import short_labels

# From one line to the next.
LINE = 1.25
LONGEST_NAME, SHORTEST_NAME = 64, 4
# XML cannot hold most of these, and no font draws them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=4096)
def _advance(letter: str, bold: bool) -> float:
    font = FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal", size=1)
    # Between two bars, since a letter alone is measured by its ink.
    widths = [text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{letter}|", "||")]
    return widths[0] - widths[1]


def width_of(text: str, *, bold: bool = False) -> float:
    return sum(_advance(letter, bold) for letter in printable(text))


def widest(texts: Sequence[str], *, bold: bool = False) -> float:
    return max((width_of(text, bold=bold) for text in texts), default=0)


def clipped(text: str, room: float, *, bold: bool = False) -> str:
    text = text if len(text) < 8 * room else f"{text[: int(8 * room)]}…"
    while len(text) > 2 and width_of(text, bold=bold) > room:
        text = f"{text[:-2]}…"
    return text


def fitted(names: Sequence[str], room: float) -> list[str]:
    """Whole where there is room, and else shortened so that they still differ."""
    longest = LONGEST_NAME
    while (needed := widest(labels := short_labels(names, longest))) > room and longest > SHORTEST_NAME:
        longest = max(SHORTEST_NAME, int(max(map(len, labels)) * room / needed))
    return list(map(printable, labels))


def wrapped(text: str, room: float, most: int, *, bold: bool = False) -> list[str]:
    lines: list[str] = []
    for word in printable(text).split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", bold=bold) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [clipped(line, room, bold=bold) for line in lines]
