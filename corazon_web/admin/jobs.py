"""The queue, the workers, and every job."""

import logging
import shutil

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from corazon_web.admin.access import admins_only
from jobs import states, submissions
from jobs.datasets import printable
from jobs.models import Job, Status, Worker
from jobs.paging import ROWS_PER_PAGE, Page
from jobs.quotas import disk_has_room
from jobs.secrets import tidy_job_id
from jobs.tasks import announce_jobs
from jobs.worker.presence import IS_ALIVE

logger = logging.getLogger(__name__)

# Errors that are not the submitter's doing.
FAILURES = Q(status=Status.ERROR) & ~Q(traceback="")
KINDS = {"failures": ("Failures of ours", FAILURES)} | {it.value: (it.label, Q(status=it)) for it in Status}
LATEST_FAILURES = 5


@admins_only
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    jobs = Job.objects.select_related("owner")
    workers = list(
        Worker.objects.annotate(alive=ExpressionWrapper(IS_ALIVE, BooleanField())).order_by("-alive", "name")
    )
    running = list(jobs.filter(status=Status.RUNNING).order_by("started"))
    context = {
        "workers": [(worker, [job for job in running if job.worker == worker.name]) for worker in workers],
        "alive": sum(worker.alive for worker in workers),
        "running": len(running),
        "waiting": states.waiting().count(),
        "queue": [*running, *states.waiting().select_related("owner")[:ROWS_PER_PAGE]],
        "failures": jobs.filter(FAILURES).order_by("-pk")[:LATEST_FAILURES],
        "disk": shutil.disk_usage(settings.DATA_DIR),
        "disk_has_room": disk_has_room(),
    }
    return render(request, "admin/overview.html", context)


@admins_only
@require_safe
def job_list(request: HttpRequest) -> HttpResponse:
    kind, find = request.GET.get("kind", ""), printable(request.GET.get("find", ""))
    jobs = Job.objects.filter(KINDS[kind][1] if kind in KINDS else Q())
    if find:
        jobs = jobs.filter(_named_by(find))
    page = Page.of(jobs.select_related("owner").order_by("-pk"), request.GET.get("page", ""))
    kinds = {name: label for name, (label, _) in KINDS.items()}
    return render(request, "admin/jobs.html", {"page": page, "kinds": kinds, "kind": kind, "find": find})


@admins_only
@require_http_methods(["GET", "HEAD", "POST"])
def job_page(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=number)
    match action := request.POST.get("action"):
        case "cancel":
            done = states.cancel_as_admin(job)
        case "retry":
            done = states.retry(job)
            announce_jobs()
        case "delete":
            submissions.delete(job)
            done = True
        case _:
            return render(request, "admin/job.html", {"job": job})
    logger.info("Admin %d asked to %s %s.", request.user.pk, action, job)
    if not done:
        messages.error(request, f"{job} had changed meanwhile, and was left as it is.")
    if action != "delete":
        return redirect("admin-job", number)
    messages.success(request, f"{job} and its files were deleted.")
    return redirect("admin-jobs")


def _named_by(typed: str) -> Q:
    """Looked up first, since one query for all three would read every job."""
    number = int(typed) if typed.isdecimal() and len(typed) < 16 else 0
    numbers = Job.objects.filter(Q(pk=number) | Q(public_id=tidy_job_id(typed))).values_list("pk", flat=True)
    owners = User.objects.filter(username__iexact=typed).values_list("pk", flat=True)
    return Q(pk__in=list(numbers)) | Q(owner__in=list(owners))
