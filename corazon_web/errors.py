"""Answers for what can stop any request: a limit, a full disk, a database that is away."""

import sys
from contextlib import suppress

from django.conf import settings
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.exceptions import SessionInterrupted
from django.core.exceptions import TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.views import defaults

from jobs.disk import DISK_FULL, is_disk_full
from jobs.rates import LimitError
from jobs.states import DATABASE_AWAY

NO_DATABASE = "The server cannot reach its database just now. Accepted jobs are safe. Please try again in a minute."


def refusal(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if "text/html" not in request.headers.get("Accept", ""):
        return JsonResponse({"message": message}, status=status)
    # A page that knows its visitor needs the database, which may be what has failed.
    page = render_to_string("refused.html", {"message": message}, request if status < 500 else None)
    return HttpResponse(page, status=status)


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return refusal(request, str(error), error.status) if isinstance(error, LimitError) else None


def server_error(request: HttpRequest) -> HttpResponse:
    return _outage(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django blames the visitor whenever their session cannot be saved."""
    if isinstance(exception, TooManyFilesSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FILES
        return refusal(request, f"This server takes at most {most:,} files at once. Send them as one zip file.", 413)
    cause: BaseException = exception
    while isinstance(cause, SessionInterrupted | UpdateError) and cause.__context__:
        cause = cause.__context__
    return (cause is not exception and _outage(request, cause)) or defaults.bad_request(request, exception)


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """These are told here because the session and the CSRF check can meet them before or after any view."""
    if error and is_disk_full(error):
        message, status = DISK_FULL, 507
    elif isinstance(error, DATABASE_AWAY):
        message, status = NO_DATABASE, 503
    else:
        return None
    # A browser that is cut off while it sends shows no answer.
    with suppress(OSError):
        while request.read(1 << 20):
            pass
    return refusal(request, message, status)
