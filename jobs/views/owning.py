"""What a job's submitter changes from its page."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from analytics.errors import InputError
from jobs import notices, owning
from jobs.models import Job
from jobs.views.access import with_job
from jobs.visitors import Visitor


@require_POST
@with_job(control=True)
def rename(request: HttpRequest, job: Job) -> HttpResponse:
    return _change(request, job, lambda: owning.rename(job, request.POST.get("name", "")))


@require_POST
@with_job(control=True)
def claim(request: HttpRequest, job: Job) -> HttpResponse:
    if not (visitor := Visitor.of(request)).user:
        return redirect_to_login(reverse("job", args=[job.public_id]))
    done = "The job is now in your account. Only you can open it, and it does not expire."
    return _change(request, job, lambda: owning.claim(job, visitor), done)


@require_POST
@with_job(control=True)
def share(request: HttpRequest, job: Job) -> HttpResponse:
    return _change(request, job, lambda: owning.share(job))


@require_POST
@with_job(control=True)
def unshare(request: HttpRequest, job: Job) -> HttpResponse:
    return _change(request, job, lambda: owning.unshare(job), "The link no longer works.")


@require_POST
@with_job(control=True)
def notify(request: HttpRequest, job: Job) -> HttpResponse:
    return _change(request, job, lambda: notices.wish(job, "notify" in request.POST))


def _change(request: HttpRequest, job: Job, change: Callable[[], object], done: str = "") -> HttpResponse:
    try:
        change()
        messages.success(request, done)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("job", job.public_id)
