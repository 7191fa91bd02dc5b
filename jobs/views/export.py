"""An export's address. A script is told in JSON to ask again, and a browser gets a page that does."""

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from jobs.downloads import NotReady, exported
from jobs.models import Job
from jobs.views.access import with_job


@require_safe
@with_job()
def export(request: HttpRequest, job: Job, name: str) -> HttpResponseBase:
    answer = exported(job, name, request.GET.dict())
    if answer is None:
        raise Http404
    if not isinstance(answer, NotReady):
        return answer
    if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
        return answer.as_json()
    context = {"job": job, "name": name, "answer": answer}
    return render(request, "results/export_waiting.html", context, status=answer.status)
