from dataclasses import replace

from ninja import Field, Form, Router, Schema
from ninja import Status as Answer
from ninja.errors import HttpError

from jobs import owning, states
from jobs.addresses import full_address
from jobs.api.base import ApiRequest, Invalid, JobState, Message, controlled, readable, registered, state_of

router = Router(tags=["Changing a job"])

REFUSALS = {403: Message, 404: Invalid}


class Link(Schema):
    id: str = Field(description="It reads the job in every call that takes a job's ID.")
    url: str


@router.post("/jobs/{id}/cancel", response={200: JobState, **REFUSALS}, summary="Cancel a job")
def cancel_job(request: ApiRequest, id: str) -> JobState:
    """A job that has already ended is left as it is."""
    states.cancel(controlled(request, id))
    return state_of(readable(request, id))


@router.post("/jobs/{id}/rename", response={200: JobState, 422: Message, **REFUSALS}, summary="Rename a job")
def rename_job(request: ApiRequest, id: str, name: Form[str]) -> JobState:
    owning.rename(job := controlled(request, id), name)
    return state_of(job)


@router.post("/jobs/{id}/claim", response={200: JobState, 401: Message, **REFUSALS}, summary="Claim a guest’s job")
def claim_job(request: ApiRequest, id: str, key: Form[str]) -> JobState:
    """Send your token, and the job's `key` in the form. The job becomes private to you, and no longer expires."""
    job, user = readable(request, id), registered(request)
    if not replace(user, job_key=key.strip()).controls(job):
        raise HttpError(403, "That is not this job’s key.")
    owning.claim(job, user)
    return state_of(job)


@router.post("/jobs/{id}/link", response={200: Link, 422: Message, **REFUSALS}, summary="Get a read-only link")
def share_job(request: ApiRequest, id: str) -> Link:
    """Anyone who has the link can read the job, until it is revoked."""
    link_id = owning.share(controlled(request, id))
    return Link(id=link_id, url=full_address(request, "job", link_id))


@router.delete("/jobs/{id}/link", response={204: None, **REFUSALS}, summary="Revoke the link")
def unshare_job(request: ApiRequest, id: str) -> Answer[None]:
    owning.unshare(controlled(request, id))
    return Answer(204, None)
