import sys
from contextlib import suppress

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views import defaults

from jobs.disk import DISK_FULL, is_disk_full


def refused_upload(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if "text/html" in request.headers.get("Accept", ""):
        return render(request, "refused_upload.html", {"message": message}, status=status)
    return JsonResponse({"message": message}, status=status)


def server_error(request: HttpRequest) -> HttpResponse:
    """A full disk is told here because the CSRF check stores an upload before any view runs."""
    error = sys.exception()
    if error is None or not is_disk_full(error):
        return defaults.server_error(request)
    # A browser that is cut off while it sends shows no answer.
    with suppress(OSError):
        while request.read(1 << 20):
            pass
    return refused_upload(request, DISK_FULL, 507)
