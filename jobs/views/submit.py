"""The Submit page, and the two calls that its script makes."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from analytics.errors import InputError
from analytics.phrases import in_bytes
from analytics.recipe.preset import TableFacts
from jobs import submissions
from jobs.datasets import store
from jobs.examples import EXAMPLES, store_example
from jobs.models import Dataset
from jobs.recipe_form.draft import Draft
from jobs.recipe_form.layout import sections
from jobs.visitors import Visitor


@require_http_methods(["GET", "HEAD", "POST"])
def submit_page(request: HttpRequest) -> HttpResponse:
    visitor = Visitor.remembered(request)
    if request.method != "POST":
        return _form(request, Draft.recommended(TableFacts()))
    draft, table = Draft.posted(request.POST, TableFacts()), _posted_table(request, visitor)
    try:
        if table is None:
            raise InputError("Choose a file or an example first.")
        job, _ = submissions.submit(visitor, {"table": table}, draft.recipe(), request.POST.get("name", ""))
    except InputError as error:
        return _form(request, draft, table, str(error))
    return redirect("job", job.public_id)


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    if dataset := _posted_table(request, Visitor.remembered(request)):
        return JsonResponse({"key": dataset.key, "name": str(dataset), "size": in_bytes(dataset.size)})
    return JsonResponse({"message": "No file arrived. Choose it again."}, status=422)


@require_POST
def check(request: HttpRequest) -> HttpResponse:
    """The form as it should now stand: the recommendation moves with some choices, and some choices clash."""
    draft = Draft.posted(request.POST, TableFacts())
    words, problem = draft.verdict()
    return JsonResponse({"values": draft.values, "baseline": draft.baseline, "words": words, "problem": problem})


def _posted_table(request: HttpRequest, visitor: Visitor) -> Dataset | None:
    if files := request.FILES.getlist("table"):
        return store(files, visitor)
    if dataset := visitor.find_dataset(request.POST.get("table_key", "")):
        return dataset
    example = EXAMPLES.get(request.POST.get("example", ""))
    return store_example(example, visitor) if example else None


def _form(request: HttpRequest, draft: Draft, table: Dataset | None = None, problem: str = "") -> HttpResponse:
    context = {
        "draft": draft,
        "sections": sections(draft.values),
        "words": draft.verdict()[0],
        "problem": problem,
        "table": table,
        "name": request.POST.get("name", ""),
        "examples": EXAMPLES,
        "upload_limit": settings.LIMITS.upload_bytes,
        "upload_limit_in_words": in_bytes(settings.LIMITS.upload_bytes),
    }
    return render(request, "submit/page.html", context, status=422 if problem else 200)
