"""The figures and the report that the command and the Python call write beside the tables."""

import tempfile
from pathlib import Path

from analytics.analysis import Analysis
from analytics.export import products
from analytics.export.drawing import drawn, each_drawn_once
from analytics.export.report import SKIPPED_FIGURE
from analytics.figures.blocks import figures_in
from analytics.figures.catalogue import chart_in, sections_in
from analytics.figures.stored import Views
from analytics.sections.page import write_views

REPORT = "report.html"
# Of a series such as markers_1, markers_2 and so on, which has a figure for each cluster.
MOST_IN_SERIES = 8


def write_figures(analysis: Analysis, folder: Path) -> list[str]:
    """Each figure as the result page first shows it. The tables must be there already. Gives the files’ names."""
    stage = analysis.journal.stage("figures", "Drawing the figures", until=1)
    with stage, tempfile.TemporaryDirectory() as scratch, each_drawn_once():
        views, files = write_views(analysis, Path(scratch)), []
        for name in _names(views):
            chart = chart_in(views, name, {})
            assert chart
            files.append(f"{name}.svg")
            (folder / files[-1]).write_bytes(drawn(chart, "svg"))
        products.make(REPORT, folder, views, folder / REPORT)
    return [*files, REPORT]


def _names(views: Views) -> list[str]:
    numbered = {
        it.name: it.name.rpartition("_")[2] for it in figures_in(sections_in(views)) if it.name != SKIPPED_FIGURE
    }
    return [name for name, number in numbered.items() if not number.isdecimal() or int(number) <= MOST_IN_SERIES]
