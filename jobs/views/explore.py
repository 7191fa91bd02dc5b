"""What the result page's explorer asks for."""

import csv
import io

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils.http import content_disposition_header
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_POST, require_safe

from analytics.figures.genes import gene_facts
from analytics.figures.grid import GRID, Cloud, Grid, Side
from analytics.figures.long_table import LongTable
from analytics.figures.peaks import peak_facts
from analytics.figures.stored import Views, for_the_page
from analytics.recipe.reduce import METHODS
from jobs.downloads import CONTENT_TYPES
from jobs.layout import VIEWS
from jobs.models import Job, Status
from jobs.views.access import with_job


@require_safe
@gzip_page
@with_job()
def names(request: HttpRequest, job: Job, side: str) -> HttpResponse:
    """All that searching and selecting need, which the page asks for only when they start."""
    views, grid = grid_of(job)
    if not (chosen := {"genes": grid.genes, "objects": grid.objects}.get(side)):
        raise Http404
    cloud: Cloud = views.load(chosen.cloud)
    clusters = chosen.tracks[0].values + 1 if chosen.k else None
    listing = {"ids": cloud.ids, "names": None if cloud.names == cloud.ids else cloud.names, "clusters": clusters}
    return HttpResponse(for_the_page(listing | {"order": chosen.order}), content_type="application/json")


@require_safe
@with_job()
def gene(request: HttpRequest, job: Job) -> HttpResponse:
    if not (facts := gene_facts(*grid_of(job), request.GET.get("id", ""))):
        raise Http404
    return JsonResponse(facts)


@require_safe
@with_job()
def peak(request: HttpRequest, job: Job) -> HttpResponse:
    """Null where no sample or group has that name, which is an everyday answer to a search."""
    return JsonResponse(peak_facts(*grid_of(job), request.GET.get("name", "")), safe=False)


@require_POST
@with_job()
def selection_file(request: HttpRequest, job: Job) -> HttpResponse:
    """The selected rows of the job's own table of objects, in which formulas are already made harmless."""
    members = set(selected_members(request, grid_of(job)[1].objects))
    if not (name := next((f"{it}.tsv" for it in ("clusters", *METHODS) if f"{it}.tsv" in job.files), None)):
        raise Http404
    text = io.StringIO()
    with (job.folder / name).open(encoding="utf-8", newline="") as file:
        rows = (row for number, row in enumerate(csv.reader(file, "excel-tab"), -1) if number < 0 or number in members)
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
    headers = {"Content-Disposition": content_disposition_header(True, "selection.tsv") or ""}
    return HttpResponse(text.getvalue(), content_type=CONTENT_TYPES[".tsv"], headers=headers)


@require_safe
@with_job()
def table_rows(request: HttpRequest, job: Job, name: str) -> HttpResponse:
    views = Views(job.folder / VIEWS)
    if job.status != Status.DOWNLOAD or not views.has(f"table_{name}"):
        raise Http404
    table: LongTable = views.load(f"table_{name}")
    rows, caption = table.search(request.GET.get("find", ""), request.GET.get("order", ""))
    return JsonResponse({"rows": rows, "caption": caption})


def grid_of(job: Job) -> tuple[Views, Grid]:
    views = Views(job.folder / VIEWS)
    if job.status != Status.DOWNLOAD or not views.has(GRID):
        raise Http404
    return views, views.load(GRID)


def selected_members(request: HttpRequest, side: Side) -> list[int]:
    given = set(request.POST.get("members", "").split(","))
    return [member for member in range(len(side.order)) if str(member) in given]
