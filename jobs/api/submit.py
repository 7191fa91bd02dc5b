from typing import cast

from django.contrib.auth.models import User
from ninja import Field, File, Form, Router, Schema, UploadedFile
from ninja import Status as Answer

from analytics.errors import InputError
from analytics.explain.enrichment_terms import require_gene_clusters
from analytics.recipe import parse_recipe
from jobs import submissions
from jobs.api.base import ApiRequest, JobState, Message, registered, state_of, submitter
from jobs.datasets import discard_if_unused, store_as
from jobs.gene_sets import installed, store_collection
from jobs.models import ROLES, Dataset, Job, Status
from jobs.search import page_of_own

router = Router(tags=["Submitting and listing"])


class Accepted(Schema):
    id: str
    status: Status
    key: str | None = Field(description="A guest's token for cancelling or deleting the job. It is given only once.")


class JobList(Schema):
    jobs: list[JobState]
    next_page: int | None


@router.post("/jobs", response={202: Accepted, frozenset({401, 413, 422, 429, 507}): Message}, summary="Submit a job")
def submit_job(
    request: ApiRequest,
    table: File[list[UploadedFile]],
    samples: File[list[UploadedFile] | None] = None,
    gene_info: File[list[UploadedFile] | None] = None,
    gene_sets: File[list[UploadedFile] | None] = None,
    to_label: File[list[UploadedFile] | None] = None,
    collection: Form[str] = "",
    recipe: Form[str] = '{"preset": "recommended"}',
    name: Form[str] = "",
    notify: Form[bool] = False,
) -> Answer[Accepted]:
    """To test the clusters for gene sets, send a file as `gene_sets`, or an installed collection's name.

    With `notify`, a registered user gets an e-mail when the job ends.
    """
    visitor = submitter(request)
    # curl's -F recipe=@file sends a file, and that must not be taken for no recipe at all.
    attached = request.FILES.get("recipe")
    parsed = parse_recipe(attached.read() if attached else recipe)
    if unknown := {*request.POST, *request.FILES} - {*ROLES, "collection", "recipe", "name", "notify"}:
        raise InputError(f"The request has a field that is not known here: {min(unknown)}.")
    if as_text := [role for role in ROLES if request.POST.get(role)]:
        way_out = " Name installed gene sets in the field collection." * (as_text[0] == "gene_sets")
        raise InputError(f"The field {as_text[0]} must be a file, not text.{way_out}")
    if "collection" in request.FILES or (gene_sets and collection):
        raise InputError("Give either a file as gene_sets, or the name of installed gene sets as collection.")
    if gene_sets or collection:
        require_gene_clusters(parsed)
    given = {"table": table, "samples": samples, "gene_info": gene_info, "gene_sets": gene_sets, "to_label": to_label}
    datasets: dict[str, Dataset] = {}
    try:
        if collection:
            datasets["gene_sets"] = store_collection(collection, visitor)
        for role, files in given.items():
            if files:
                datasets[role] = store_as(role, files, visitor)
        job, key = submissions.submit(visitor, datasets, parsed, name, notify=notify)
    except InputError:
        # A script sends its files again, so these would only use up its storage.
        for dataset in datasets.values():
            discard_if_unused(dataset)
        raise
    return Answer(202, Accepted(id=job.public_id, status=Status(job.status), key=key))


@router.get("/jobs", response={200: JobList, 401: Message}, summary="List or search your jobs")
def list_jobs(request: ApiRequest, find: str = "", page: str = "1") -> JobList:
    """Newest first, twenty to a page. `find` holds words of the name, the recipe or the status."""
    found = page_of_own(Job.objects.all(), cast(User, registered(request).user), find, page)
    jobs = [state_of(job, with_place=False) for job in found.rows]
    return JobList(jobs=jobs, next_page=found.number + 1 if found.has_next else None)


@router.get("/collections", response=list[str], summary="List the installed collections of gene sets")
def collections(request: ApiRequest) -> list[str]:
    return list(installed())
