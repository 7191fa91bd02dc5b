"""What every page with figures needs, a job's or a scoring's."""

from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from analytics.export.settings import FILE_FORMATS, FigureSettings
from analytics.figures.catalogue import chart_in
from analytics.figures.palette import page_colours
from analytics.figures.stored import Views, for_the_page
from jobs.layout import VIEWS
from jobs.recipe_form.fields import fields_from

EXPORT_FIELDS = fields_from(FigureSettings.model_json_schema()["properties"], "export.")


def figure_context() -> dict[str, Any]:
    return {
        "colours": page_colours(),
        "file_formats": FILE_FORMATS,
        "figure_fields": [(field, field.text_of(field.default)) for field in EXPORT_FIELDS],
    }


def figure_data(request: HttpRequest, result: Path, name: str) -> HttpResponse:
    if not (chart := chart_in(Views(result / VIEWS), name, request.GET.dict())):
        raise Http404
    return HttpResponse(for_the_page(chart), content_type="application/json")
