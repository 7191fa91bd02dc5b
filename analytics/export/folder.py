"""The figures and the report that the command and the Python call write beside the tables."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from analytics.analysis import Analysis
from analytics.export.drawers import Draw, all_as_svg
from analytics.export.finished import Finished
from analytics.export.report import SKIPPED_FIGURE, write_report
from analytics.figures.blocks import figures_in
from analytics.figures.catalogue import chart_in, sections_in
from analytics.figures.stored import Views
from analytics.sections.page import write_views

REPORT = "report.html"
# Of a series such as markers_1, markers_2 and so on, which has a figure for each cluster.
MOST_IN_SERIES = 8


def write_figures(analysis: Analysis, folder: Path, processes: Sequence[Draw]) -> list[str]:
    """Each figure as the result page first shows it. The tables must be there already. Gives the files’ names."""
    stage = analysis.journal.stage("figures", "Drawing the figures", until=1)
    with stage, tempfile.TemporaryDirectory() as scratch:
        views = write_views(analysis, Path(scratch))
        charts = {name: chart for name in _names(views) if (chart := chart_in(views, name, {}))}
        images = dict(zip(charts, all_as_svg(list(charts.values()), processes), strict=True))
        for name, image in images.items():
            (folder / f"{name}.svg").write_bytes(image)
        write_report(Finished(folder, views, images), folder / REPORT)
    return [*(f"{name}.svg" for name in images), REPORT]


def _names(views: Views) -> list[str]:
    numbered = {
        it.name: it.name.rpartition("_")[2] for it in figures_in(sections_in(views)) if it.name != SKIPPED_FIGURE
    }
    return [name for name, number in numbered.items() if not number.isdecimal() or int(number) <= MOST_IN_SERIES]
