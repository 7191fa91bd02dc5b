"""The pages of the Tools tab."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_http_methods, require_safe

import analytics
from analytics.errors import InputError
from analytics.figures.catalogue import sections_in
from analytics.figures.stored import Views
from analytics.recipe.base import Options
from analytics.recipe.tools import TESTS, ScoreCells, ScoreColumns
from jobs.downloads import NotReady, exported_from
from jobs.layout import VIEWS
from jobs.recipe_form.fields import Field, fields_from
from jobs.tools.scorings import Scoring, store
from jobs.tools.tasks import measures_of
from jobs.views.access import submitters_only
from jobs.views.figures import figure_context, figure_data
from jobs.visitors import Visitor

FORMS: dict[str, type[Options]] = {"columns": ScoreColumns, "cells": ScoreCells, **TESTS}
BOXES_OF_VALUES = ("values", "first", "second")
TEST_TITLES = {"z": "A mean: z-test", "t": "Two groups: t-test", "proportion": "A proportion"}
GONE = "This scoring is not here. Scorings are kept for a day, so please give the predictions again."


@require_http_methods(["GET", "HEAD", "POST"])
@submitters_only
def score_page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _score_page(request)
    form = "cells" if request.POST.get("form") == "cells" else "columns"
    typed = _typed(request, form)
    earlier = Scoring.find(request.POST.get("earlier", ""))
    try:
        table = _table(request, earlier) if form == "columns" else None
        return redirect("tools-result", store(table, typed, Visitor.remembered(request)))
    except InputError as error:
        kept = {"earlier": request.POST["earlier"], "name": earlier.given["name"]} if earlier else {}
        return _score_page(request, form, typed, status=422, problem=str(error), **kept)


def _table(request: HttpRequest, earlier: Scoring | None) -> File[Any]:
    pasted = request.POST.get("pasted", "")
    if file := request.FILES.get("table"):
        if pasted.strip():
            raise InputError("Give either a file or pasted columns, not both.")
        return file
    if pasted.strip():
        return ContentFile(pasted.encode(), "Pasted columns")
    if earlier and earlier.given["name"]:
        return ContentFile(earlier.table.read_bytes(), earlier.given["name"])
    raise InputError("Choose a file, or paste the actual and the predicted column.")


@require_safe
def result_page(request: HttpRequest, scoring_id: str) -> HttpResponse:
    if not (scoring := Scoring.find(scoring_id)):
        return _score_page(request, status=404, problem=GONE)
    given = scoring.given
    if not (answer := measures_of(scoring)):
        return render(request, "tools/waiting.html", status=202)
    shown = {"earlier": scoring_id, "name": given["name"], "problem": answer.get("problem")}
    if "value" in answer:
        shown |= {
            "notes": answer["value"]["notes"],
            "section": sections_in(Views(scoring.result / VIEWS))[0],
            **figure_context(),
        }
    return _score_page(request, "columns" if given["name"] else "cells", given["options"], **shown)


def _score_page(
    request: HttpRequest, form: str = "columns", typed: Mapping[str, Any] = {}, *, status: int = 200, **shown: Any
) -> HttpResponse:
    forms = {name: _filled(name, typed if name == form else {}) for name in ("columns", "cells")}
    more_is_set = any(text for field, text in forms["columns"] if field.advanced)
    return render(
        request, "tools/score.html", {"form": form, "more_is_set": more_is_set} | forms | shown, status=status
    )


@require_safe
@gzip_page
def figure(request: HttpRequest, scoring_id: str, name: str) -> HttpResponse:
    return figure_data(request, _finished(scoring_id).result, name)


@require_safe
def measures_file(request: HttpRequest, scoring_id: str) -> HttpResponse:
    measures = (_finished(scoring_id).slot.answer() or {})["value"]
    headers = {"Content-Disposition": content_disposition_header(True, "measures.json") or ""}
    return HttpResponse(json.dumps(measures, indent=2), content_type="application/json", headers=headers)


@require_safe
def export(request: HttpRequest, scoring_id: str, name: str) -> HttpResponseBase:
    if (answer := exported_from(_finished(scoring_id).result, (), name, request.GET.dict())) is None:
        raise Http404
    return answer.as_json() if isinstance(answer, NotReady) else answer


def _finished(scoring_id: str) -> Scoring:
    if not (scoring := Scoring.find(scoring_id)) or "value" not in (scoring.slot.answer() or {}):
        raise Http404
    return scoring


@require_http_methods(["GET", "HEAD", "POST"])
@submitters_only
def tests_page(request: HttpRequest) -> HttpResponse:
    """The number of values is capped, so a test takes no longer than drawing its page."""
    tests: dict[str, dict[str, Any]] = {
        name: {"title": title, "fields": _filled(name, {})} for name, title in TEST_TITLES.items()
    }
    status = 200
    if (name := request.POST.get("form", "")) in tests:
        tests[name]["fields"] = _filled(name, typed := _typed(request, name))
        try:
            tests[name]["answer"] = analytics.single_test(name, **typed)
        except InputError as error:
            tests[name]["problem"], status = str(error), 422
    return render(request, "tools/tests.html", {"tests": tests}, status=status)


@cache
def _fields_of(form: str) -> list[Field]:
    """What all tests share comes last."""
    fields = fields_from(FORMS[form].model_json_schema()["properties"], f"{form}.")
    boxed = [replace(field, widget="lines") if field.key in BOXES_OF_VALUES else field for field in fields]
    return sorted(boxed, key=lambda field: field.key in ("alternative", "confidence"))


def _typed(request: HttpRequest, form: str) -> dict[str, str]:
    return {field.key: request.POST.get(field.name, "") for field in _fields_of(form)}


def _filled(form: str, values: Mapping[str, Any]) -> list[tuple[Field, str]]:
    return [(field, field.text_of(values.get(field.key, field.default))) for field in _fields_of(form)]
