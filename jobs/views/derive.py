"""The jobs that a submitter can start from a result."""

from collections.abc import Callable

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from analytics.errors import InputError
from analytics.figures.heatmap import largest_k
from jobs import derived
from jobs.models import Job, Status
from jobs.views.access import with_job
from jobs.views.explore import grid_of, selected_members
from jobs.visitors import Visitor


@require_POST
@with_job(control=True)
def cluster_selection(request: HttpRequest, job: Job) -> HttpResponse:
    views, grid = grid_of(job)
    ids = views.load(grid.objects.cloud).ids
    chosen = [ids[member] for member in selected_members(request, grid.objects)]
    return _derive(request, job, derived.cluster_selection, chosen, grid.objects.noun)


@require_POST
@with_job(control=True)
def keep_k(request: HttpRequest, job: Job) -> HttpResponse:
    return _derive(request, job, derived.cut_again, request.POST.get("k", ""), largest_k(grid_of(job)[1].objects))


@require_POST
@with_job(control=True)
def cluster_significant(request: HttpRequest, job: Job) -> HttpResponse:
    if job.status != Status.DOWNLOAD:
        raise Http404
    return _derive(request, job, derived.cluster_significant)


def _derive(request: HttpRequest, job: Job, make: Callable[..., Job], *details: object) -> HttpResponse:
    try:
        job = make(Visitor.remembered(request), job, *details)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("job", job.public_id)
