"""Decorators that decide who gets to a view."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase

from jobs.submissions import NO_GUESTS
from jobs.views.lookup import invalid
from jobs.visitors import Visitor

type View = Callable[..., HttpResponseBase]

NOT_IN_CONTROL = "Only the job’s submitter can change it, from their account or from the browser that submitted it."


def with_job(*, control: bool = False) -> Callable[[View], View]:
    """Hand the view the job that its address names, if this visitor may read it or, with `control`, change it."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, job_id: str, **parts: str) -> HttpResponseBase:
            visitor = Visitor.of(request)
            if not (job := visitor.find_job(job_id)):
                return invalid(request)
            if control and not visitor.controls(job):
                raise PermissionDenied(NOT_IN_CONTROL)
            return view(request, job, **parts)

        return checked

    return decorate


def submitters_only(view: View) -> View:
    """Where guests are turned off, a page leads to the login, and a page's script is told so."""

    @wraps(view)
    def checked(request: HttpRequest, **parts: str) -> HttpResponseBase:
        if Visitor.of(request).may_submit:
            return view(request, **parts)
        if request.method == "POST" and "text/html" not in request.headers.get("Accept", ""):
            return JsonResponse({"message": NO_GUESTS}, status=403)
        return redirect_to_login(request.path)

    return checked
