"""The HTTP API. It ignores cookies, so another site cannot act through a visitor's browser."""

from typing import Any, Literal

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from ninja import Field, File, Form, NinjaAPI, Schema, UploadedFile
from ninja import Status as Answer
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from analytics.errors import InputError
from analytics.explain.enrichment_terms import require_gene_clusters
from analytics.export.offers import offered
from analytics.export.settings import FigureSettings
from analytics.figures.blocks import figures_in
from analytics.figures.catalogue import sections_in
from analytics.figures.stored import Views
from analytics.recipe import Recipe, parse_recipe
from jobs import states, submissions
from jobs.datasets import store_as
from jobs.disk import DISK_FULL, is_disk_full
from jobs.downloads import NotReady, download, exported
from jobs.gene_sets import installed, store_collection
from jobs.layout import VIEWS, in_page_order
from jobs.models import ROLES, ApiToken, Job, Status
from jobs.secrets import JOB_KEY, digest
from jobs.visitors import Visitor, network_of

DESCRIPTION = """
Submit a table, poll the job until its status is `download`, then fetch its files.

A guest sends no credentials, and sends the job's `key` as the token to cancel or delete it. A registered user sends
a token from the Account page. The options of `recipe` are under Schemas, as `Recipe`.
"""
FIGURE_PARAMETERS = [
    {"name": name, "in": "query", "description": schema["title"], "schema": schema}
    for name, schema in FigureSettings.model_json_schema()["properties"].items()
]


class ApiRequest(HttpRequest):
    auth: Visitor


class OptionalToken(HttpBearer):
    def __call__(self, request: HttpRequest) -> Visitor | None:
        if "Authorization" not in request.headers:
            return Visitor(network=network_of(request))
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, token: str) -> Visitor | None:
        if JOB_KEY.fullmatch(token):
            return Visitor(job_key=token)
        found = ApiToken.objects.filter(digest=digest(token), user__is_active=True).select_related("user").first()
        return Visitor(found.user) if found else None


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        schema = super().get_openapi_schema(**options)
        recipe = Recipe.model_json_schema(ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"] |= recipe.pop("$defs") | {"Recipe": recipe}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["security"].append({})  # OpenAPI's way to say that the token is optional
        return schema


api = Api(title="CORAZON API", version="1", description=DESCRIPTION, auth=OptionalToken(), urls_namespace="api")


class Message(Schema):
    message: str


class Invalid(Schema):
    status: Literal["invalid"] = "invalid"


class Accepted(Schema):
    id: str
    status: Status
    key: str | None = Field(description="A guest's token for cancelling or deleting the job. It is given only once.")


class JobState(Schema):
    id: str
    status: Status
    message: str = Field(description="The cause of an error, the stage that is running, or the place in line.")
    progress: float = Field(description="From 0 to 1.")
    files: list[str] = Field(description="Empty until the status is download. `results.zip` holds them all.")


class InvalidJob(Exception):
    pass


@api.post("/jobs", response={202: Accepted, 401: Message, 413: Message, 422: Message}, summary="Submit a job")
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
) -> Answer[Accepted]:
    """To test the clusters for gene sets, send a file as `gene_sets`, or an installed collection's name."""
    if request.auth.job_key:
        raise AuthenticationError
    # curl's -F recipe=@file sends a file, and that must not be taken for no recipe at all.
    attached = request.FILES.get("recipe")
    parsed = parse_recipe(attached.read() if attached else recipe)
    if unknown := {*request.POST, *request.FILES} - {*ROLES, "collection", "recipe", "name"}:
        raise InputError(f"The request has a field that is not known here: {min(unknown)}.")
    if as_text := [role for role in ROLES if request.POST.get(role)]:
        way_out = " Name installed gene sets in the field collection." * (as_text[0] == "gene_sets")
        raise InputError(f"The field {as_text[0]} must be a file, not text.{way_out}")
    if "collection" in request.FILES or (gene_sets and collection):
        raise InputError("Give either a file as gene_sets, or the name of installed gene sets as collection.")
    if gene_sets or collection:
        require_gene_clusters(parsed)
    given = {"table": table, "samples": samples, "gene_info": gene_info, "gene_sets": gene_sets, "to_label": to_label}
    datasets = {"gene_sets": store_collection(collection, request.auth)} if collection else {}
    datasets |= {role: store_as(role, files, request.auth) for role, files in given.items() if files}
    job, key = submissions.submit(request.auth, datasets, parsed, name)
    return Answer(202, Accepted(id=job.public_id, status=Status(job.status), key=key))


@api.get("/collections", response=list[str], summary="List the installed collections of gene sets")
def collections(request: ApiRequest) -> list[str]:
    return list(installed())


@api.get("/jobs/{id}", response={200: JobState, 404: Invalid}, summary="Get a job's status")
def job_state(request: ApiRequest, id: str) -> JobState:
    job = _readable(request, id)
    waiting = job.status == Status.QUEUED
    return JobState(
        id=job.address_id,
        status=Status(job.status),
        message=f"Place in line: {states.place_in_line(job)}" if waiting else job.message or job.stage,
        progress=job.progress,
        files=in_page_order(list(job.files)),
    )


@api.get("/jobs/{id}/files/{name}", response={200: bytes, 404: Message}, summary="Download a result file")
def job_file(request: ApiRequest, id: str, name: str) -> HttpResponseBase:
    if response := download(_readable(request, id), name):
        return response
    raise HttpError(404, "The job has no such file. Its status lists the files that it has.")


@api.get(
    "/jobs/{id}/exports/{name}",
    response={200: bytes, 202: Message, 404: Message, 422: Message},
    summary="Export a figure, the report or another product",
    openapi_extra={"parameters": FIGURE_PARAMETERS},
)
def job_export(request: ApiRequest, id: str, name: str) -> HttpResponseBase:
    """`name` is such as `heatmap.pdf` or `report.html`. The answer is 202 until the file is made: ask again."""
    job = _readable(request, id)
    if (answer := exported(job, name, request.GET.dict())) is None:
        if job.status != Status.DOWNLOAD:
            raise HttpError(404, "A job has exports only once its status is download.")
        figures = ", ".join(figure.name for figure in figures_in(sections_in(Views(job.folder / VIEWS))))
        as_files = f" Its figures, as .png, .svg or .pdf, are: {figures}." * bool(figures)
        raise HttpError(404, f"The job has no such export. It has: {', '.join(offered(job.files))}.{as_files}")
    return answer.as_json() if isinstance(answer, NotReady) else answer


@api.post("/jobs/{id}/cancel", response={200: JobState, 403: Message, 404: Invalid}, summary="Cancel a job")
def cancel_job(request: ApiRequest, id: str) -> JobState:
    """A job that has already ended is left as it is."""
    states.cancel(_controlled(request, id))
    return job_state(request, id)


@api.delete("/jobs/{id}", response={204: None, 403: Message, 404: Invalid}, summary="Delete a job and its files")
def delete_job(request: ApiRequest, id: str) -> Answer[None]:
    submissions.delete(_controlled(request, id))
    return Answer(204, None)


def _readable(request: ApiRequest, typed_id: str) -> Job:
    if job := request.auth.find_job(typed_id):
        return job
    raise InvalidJob


def _controlled(request: ApiRequest, typed_id: str) -> Job:
    job = _readable(request, typed_id)
    if not request.auth.controls(job):
        raise HttpError(403, "Only the job's submitter can do this. Send its key: Authorization: Bearer KEY.")
    return job


def _refusal(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case InvalidJob():
            return api.create_response(request, Invalid(), status=404)
        case InputError():
            status, message = 422, str(error)
        case ValidationError():
            fields = ", ".join(sorted({str(fault["loc"][1]) for fault in error.errors}))
            status, message = 422, f"Send a multipart form with the table as a file. Missing or wrong: {fields}."
        case AuthenticationError():
            status, message = 401, "The token is wrong or was revoked. To act as a guest, send no Authorization header."
        case HttpError():
            status, message = error.status_code, error.message
        case _ if is_disk_full(error):
            status, message = 507, DISK_FULL
        case _:
            raise error
    return api.create_response(request, {"message": message}, status=status)


for refused in (InvalidJob, InputError, ValidationError, AuthenticationError, HttpError, OSError):
    api.add_exception_handler(refused, _refusal)
