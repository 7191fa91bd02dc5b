"""A result's page without a server: stored, and read back as a web process would."""

import json
import tempfile
from pathlib import Path

from analytics.figures.blocks import Folded, Listing, Section, Text, figures_in
from analytics.figures.catalogue import chart_in, sections_in
from analytics.figures.stored import for_the_page
from analytics.sections.page import write_views


class Page:
    def __init__(self, result):
        self._folder = tempfile.TemporaryDirectory()
        self.views = write_views(result._analysis, Path(self._folder.name))
        self.sections = sections_in(self.views)
        self.figures = [figure.name for figure in figures_in(self.sections)]

    def chart(self, name, **choices):
        return chart_in(self.views, name, choices)

    def marks(self, name, **choices):
        return [mark for panel in self.chart(name, **choices).panels for mark in panel.marks]

    def as_sent(self):
        """Every figure as the browser gets it, which fails on any number that is not finite."""
        return {name: json.loads(for_the_page(self.chart(name))) for name in self.figures}

    def rows(self, label):
        return next(it.rows for it in _flat(self.sections) if isinstance(it, Listing) and it.label == label)

    @property
    def text(self):
        return " ".join(it.text for it in _flat(self.sections) if isinstance(it, Text))


def _flat(parts):
    for part in parts:
        yield from _flat(part.blocks) if isinstance(part, Section | Folded) else [part]
