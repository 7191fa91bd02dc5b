from importlib import import_module
from pathlib import Path

from analytics.analysis import Analysis
from analytics.export.annotation import keep_annotation
from analytics.figures.catalogue import keep_sections
from analytics.figures.stored import Views
from analytics.sections import clusters, explore, judgement, makeup, maps, methods, quality


def write_views(analysis: Analysis, folder: Path) -> Views:
    views = Views(folder)
    studies = [import_module(f"analytics.sections.{name}") for name in analysis.findings]
    parts = [explore, clusters, judgement, makeup, *studies, maps, quality, methods]
    keep_sections(views, [section for part in parts for section in part.sections(analysis, views)])
    keep_annotation(views, analysis.normalized.table)
    return views
