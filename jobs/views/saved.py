"""A result's saved views."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from jobs.datasets import printable
from jobs.models import Job, SavedView
from jobs.views.access import with_job

MOST_SAVED_VIEWS = 50
LONGEST_STATE = 500_000


@require_POST
@with_job(control=True)
def save_view(request: HttpRequest, job: Job) -> HttpResponse:
    """A view's state is the part of its address after the #. Saving under a name that is in use replaces that view."""
    name, state = printable(request.POST.get("name", "")) or "View", request.POST.get("state", "")
    if len(state) > LONGEST_STATE or not (state.isascii() and state.isprintable()):
        messages.error(request, "This view cannot be saved. Clear the selection and try again.")
    elif job.saved_views.exclude(name=name).count() >= MOST_SAVED_VIEWS:
        messages.error(request, f"A job keeps at most {MOST_SAVED_VIEWS} views. Delete one first.")
    else:
        SavedView.objects.update_or_create(job=job, name=name, defaults={"state": state})
    # A state can be too long for a header. The browser carries it over from the form's own address.
    return redirect("job", job.public_id)


@require_POST
@with_job(control=True)
def delete_view(request: HttpRequest, job: Job) -> HttpResponse:
    job.saved_views.filter(name=printable(request.POST.get("name", ""))).delete()
    return redirect("job", job.public_id)
