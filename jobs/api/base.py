"""Who is asking, the answers that calls share, and how errors become answers."""

from typing import Any, Literal

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from ninja import Field, NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer

from analytics.errors import InputError
from analytics.recipe import Recipe
from jobs import states, submissions
from jobs.disk import DISK_FULL, is_disk_full
from jobs.layout import in_page_order
from jobs.models import ApiToken, Job, Status
from jobs.rates import LimitError
from jobs.secrets import JOB_KEY, digest
from jobs.visitors import Visitor, network_of

DESCRIPTION = """
Submit a table, poll the job until its status is `download`, then fetch its files.

A guest sends no credentials, and sends the job's `key` as the token to cancel or delete it. A registered user sends
a token from the Account page. The options of `recipe` are under Schemas, as `Recipe`.
"""


class ApiRequest(HttpRequest):
    auth: Visitor


class OptionalToken(HttpBearer):
    def __call__(self, request: HttpRequest) -> Visitor | None:
        if "Authorization" not in request.headers:
            # Refused here, an upload is not read first.
            if request.method == "POST" and not settings.ALLOWS_GUESTS:
                raise HttpError(401, submissions.NO_GUESTS)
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


class JobState(Schema):
    id: str
    name: str
    status: Status
    message: str = Field(description="The cause of an error, the stage that is running, or the place in line.")
    progress: float = Field(description="From 0 to 1.")
    files: list[str] = Field(description="Empty until the status is download. `results.zip` holds them all.")


class InvalidJob(Exception):
    pass


def state_of(job: Job, *, with_place: bool = True) -> JobState:
    waiting = with_place and job.status == Status.QUEUED
    return JobState(
        id=job.address_id,
        name=job.name,
        status=Status(job.status),
        message=f"Place in line: {states.place_in_line(job)}" if waiting else job.message or job.stage,
        progress=job.progress,
        files=in_page_order(list(job.files)),
    )


def submitter(request: ApiRequest) -> Visitor:
    if request.auth.job_key:
        raise AuthenticationError
    return request.auth


def registered(request: ApiRequest) -> Visitor:
    if request.auth.user is None:
        raise HttpError(401, "This needs an account. Send a token from the Account page: Authorization: Bearer TOKEN.")
    return request.auth


def readable(request: ApiRequest, typed_id: str) -> Job:
    if job := request.auth.find_job(typed_id):
        return job
    raise InvalidJob


def controlled(request: ApiRequest, typed_id: str) -> Job:
    job = readable(request, typed_id)
    if not request.auth.controls(job):
        raise HttpError(403, "Only the job's submitter can do this. Send its key: Authorization: Bearer KEY.")
    return job


def _refusal(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case InvalidJob():
            return api.create_response(request, Invalid(), status=404)
        case LimitError():
            status, message = error.status, str(error)
        case InputError():
            status, message = 422, str(error)
        case ValidationError():
            fields = ", ".join(sorted({str(fault["loc"][1]) for fault in error.errors}))
            advice = "Send a multipart form with the table as a file. " * ("table" in fields)
            status, message = 422, f"{advice}Missing or wrong: {fields}."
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
