"""Keeps a result's sections and figures, and finds them again. Loading needs every Stored class to be known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from analytics.figures import genes, long_table, ranking, roc, scatter, variants  # noqa: F401
from analytics.figures.blocks import Block, Explorer, Figure, Folded, Section
from analytics.figures.chart import Chart, Choices
from analytics.figures.heatmap import Window
from analytics.figures.stored import Views


def keep_sections(views: Views, sections: Sequence[Section]) -> None:
    """Each figure goes into a file of its own, so that the page can come before them."""
    views.keep("sections", [_with_figures_kept(views, section) for section in sections])


def sections_in(views: Views) -> list[Section]:
    return views.load("sections")


def chart_in(views: Views, name: str, choices: Choices) -> Chart | Window | None:
    return views.load(f"figure_{name}").chart(views, choices) if views.has(f"figure_{name}") else None


def _with_figures_kept[Part: Section | Block](views: Views, part: Part) -> Part:
    if isinstance(part, Figure) and part.source:
        views.keep(f"figure_{part.name}", part.source)
        return replace(part, source=None, room=part.source.room)
    if isinstance(part, Section | Folded | Explorer):
        blocks: list[Any] = [_with_figures_kept(views, block) for block in part.blocks]
        return replace(part, blocks=blocks)
    return part
