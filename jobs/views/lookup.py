from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from jobs.models import Job
from jobs.owning import matching
from jobs.paging import Page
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
    guest_page = Page.of(matching(visitor.guest_jobs(), "").values(*LISTED), request.GET.get("guest_page", ""))
    context: dict[str, object] = {"guest_page": guest_page, "find": find}
    if visitor.user:
        own = matching(Job.objects.filter(owner=visitor.user), find)
        context["page"] = Page.of(own.values(*LISTED), request.GET.get("page", ""))
    return render(request, "results/list.html", context)


def invalid(request: HttpRequest, typed: str = "") -> HttpResponse:
    return render(request, "results/invalid.html", {"typed": typed}, status=404)
