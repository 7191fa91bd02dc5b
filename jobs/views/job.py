"""One job's page, and what can be done from it."""

import json
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from analytics.export.offers import offered
from analytics.figures.catalogue import sections_in
from analytics.figures.stored import Views
from analytics.recipe.read import noun_for
from jobs import states, submissions
from jobs.addresses import full_address
from jobs.downloads import download
from jobs.layout import ARCHIVE, FILES, VIEWS, in_page_order
from jobs.models import Job, Status
from jobs.views.access import with_job
from jobs.views.figures import figure_context, figure_data
from jobs.visitors import Visitor


@require_safe
@with_job()
def job_page(request: HttpRequest, job: Job) -> HttpResponse:
    context = {"job": job, "in_control": Visitor.of(request).controls(job), "state": _state(job)}
    if job.link_id:
        context["link"] = full_address(request, "job", job.link_id)
    if job.status == Status.DOWNLOAD:
        context |= _result(job)
    return render(request, "results/job.html", context)


@require_safe
@with_job()
def status(request: HttpRequest, job: Job) -> HttpResponse:
    return JsonResponse(_state(job))


@require_POST
@with_job(control=True)
def cancel(request: HttpRequest, job: Job) -> HttpResponse:
    if not states.cancel(job):
        messages.info(request, "The job had already ended.")
    return redirect("job", job.public_id)


@require_POST
@with_job(control=True)
def delete(request: HttpRequest, job: Job) -> HttpResponse:
    submissions.delete(job)
    messages.success(request, f"“{job.name}” and its files were deleted.")
    return redirect("results")


@require_safe
@with_job()
def file(request: HttpRequest, job: Job, name: str) -> HttpResponseBase:
    if response := download(job, name):
        return response
    raise Http404


@require_safe
@gzip_page
@with_job()
def figure(request: HttpRequest, job: Job, name: str) -> HttpResponse:
    if job.status != Status.DOWNLOAD:
        raise Http404
    return figure_data(request, job.folder, name)


def _state(job: Job) -> dict[str, Any]:
    place = states.place_in_line(job) if job.status == Status.QUEUED else None
    return {"status": job.status, "place": place, "stage": job.stage, "percent": round(100 * job.progress)}


def _result(job: Job) -> dict[str, Any]:
    summary = json.loads((job.folder / "summary.json").read_bytes())
    table = summary["table"]
    return {
        "summary": summary,
        "sections": sections_in(Views(job.folder / VIEWS)),
        "saved_views": job.saved_views.order_by("pk"),
        "files": [(name, FILES.get(name, ""), job.files[name]) for name in in_page_order(list(job.files))],
        "archive": ARCHIVE,
        "exports": offered(job.files),
        **figure_context(),
        **{side: noun_for(side, table["kind"], cells=table.get("cells", False)) for side in ("genes", "samples")},
    }
