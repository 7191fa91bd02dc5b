from pathlib import Path

from analytics.analysis import Analysis
from analytics.figures.catalogue import keep_sections
from analytics.figures.stored import Views
from analytics.sections import clusters, maps, quality

IN_PAGE_ORDER = (clusters, maps, quality)


def write_views(analysis: Analysis, folder: Path) -> Views:
    views = Views(folder)
    keep_sections(views, [section for part in IN_PAGE_ORDER for section in part.sections(analysis, views)])
    return views
