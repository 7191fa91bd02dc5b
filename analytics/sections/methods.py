"""The methods paragraph, ready to copy."""

from collections.abc import Iterator

from analytics.analysis import Analysis
from analytics.export.methods import methods_of
from analytics.figures.blocks import Section
from analytics.figures.stored import Views
from analytics.report.summary import summary_of


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    yield Section(
        "methods", "Methods", [methods_of(analysis.recipe, summary_of(analysis), cells=analysis.reading.cells)]
    )
