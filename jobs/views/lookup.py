from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from jobs.models import Job
from jobs.visitors import Visitor

JOBS_PER_PAGE = 20


@require_safe
def results_page(request: HttpRequest) -> HttpResponse:
    visitor = Visitor.of(request)
    if typed := request.GET.get("id", "").strip():
        # People paste the whole address as often as the ID.
        job = visitor.find_job(typed.rstrip("/").rpartition("/")[2])
        return redirect("job", job.address_id) if job else invalid(request, typed)
    context: dict[str, object] = {"guest_jobs": visitor.guest_jobs().order_by("-pk")[:JOBS_PER_PAGE]}
    if visitor.user:
        jobs = Job.objects.filter(owner=visitor.user).order_by("-pk")
        context["page"] = Paginator(jobs, JOBS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "results/list.html", context)


def invalid(request: HttpRequest, typed: str = "") -> HttpResponse:
    return render(request, "results/invalid.html", {"typed": typed}, status=404)
