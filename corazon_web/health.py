import os

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from jobs.models import Job
from jobs.quotas import disk_has_room


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Whether the site can take jobs. That needs the database and the data folder, but not the broker."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return JsonResponse({"status": "The database does not answer."}, status=503)
    if not os.access(settings.DATA_DIR / "datasets", os.W_OK):
        return JsonResponse({"status": "The data folder cannot be written to."}, status=503)
    if not disk_has_room():
        return JsonResponse({"status": "The disk is full."}, status=503)
    return JsonResponse({"status": "ok"})
