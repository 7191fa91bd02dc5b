from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from jobs.models import Job
from jobs.paging import Page
from jobs.search import page_of_own
from jobs.visitors import Visitor

LISTED = ("public_id", "link_id", "name", "created", "recipe_in_words", "status")


@require_safe
def results_page(request: HttpRequest) -> HttpResponse:
    visitor = Visitor.of(request)
    if typed := request.GET.get("id", "").strip():
        # People paste the whole address as often as the ID.
        job = visitor.find_job(typed.partition("#")[0].rstrip("/").rpartition("/")[2])
        return redirect("job", job.address_id) if job else invalid(request, typed)
    find = request.GET.get("find", "").strip()
    guest_page = Page.of(visitor.guest_jobs().order_by("-pk").values(*LISTED), request.GET.get("guest_page", ""))
    context: dict[str, object] = {"guest_page": guest_page, "find": find}
    if visitor.user:
        context["page"] = page_of_own(Job.objects.values(*LISTED), visitor.user, find, request.GET.get("page", ""))
    return render(request, "results/list.html", context)


def invalid(request: HttpRequest, typed: str = "") -> HttpResponse:
    return render(request, "results/invalid.html", {"typed": typed}, status=404)
