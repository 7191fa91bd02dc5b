from django.http.response import HttpResponseBase
from ninja import Router
from ninja import Status as Answer
from ninja.errors import HttpError

from analytics.export.offers import offered
from analytics.export.settings import FigureSettings
from analytics.figures.blocks import figures_in
from analytics.figures.catalogue import sections_in
from analytics.figures.stored import Views
from jobs import submissions
from jobs.api.base import ApiRequest, Invalid, JobState, Message, controlled, readable, state_of
from jobs.downloads import NotReady, download, exported
from jobs.layout import VIEWS
from jobs.models import Status

router = Router(tags=["One job"])

FIGURE_PARAMETERS = [
    {"name": name, "in": "query", "description": schema["title"], "schema": schema}
    for name, schema in FigureSettings.model_json_schema()["properties"].items()
]


@router.get("/jobs/{id}", response={200: JobState, 404: Invalid}, summary="Get a job's status")
def job_state(request: ApiRequest, id: str) -> JobState:
    return state_of(readable(request, id))


@router.get("/jobs/{id}/files/{name}", response={200: bytes, 404: Message}, summary="Download a result file")
def job_file(request: ApiRequest, id: str, name: str) -> HttpResponseBase:
    if response := download(readable(request, id), name):
        return response
    raise HttpError(404, "The job has no such file. Its status lists the files that it has.")


@router.get(
    "/jobs/{id}/exports/{name}",
    response={200: bytes, 202: Message, 404: Message, 422: Message},
    summary="Export a figure, the report or another product",
    openapi_extra={"parameters": FIGURE_PARAMETERS},
)
def job_export(request: ApiRequest, id: str, name: str) -> HttpResponseBase:
    """`name` is such as `heatmap.pdf` or `report.html`. The answer is 202 until the file is made: ask again."""
    job = readable(request, id)
    if (answer := exported(job, name, request.GET.dict())) is None:
        if job.status != Status.DOWNLOAD:
            raise HttpError(404, "A job has exports only once its status is download.")
        figures = ", ".join(figure.name for figure in figures_in(sections_in(Views(job.folder / VIEWS))))
        as_files = f" Its figures, as .png, .svg or .pdf, are: {figures}." * bool(figures)
        raise HttpError(404, f"The job has no such export. It has: {', '.join(offered(job.files))}.{as_files}")
    return answer.as_json() if isinstance(answer, NotReady) else answer


@router.delete("/jobs/{id}", response={204: None, 403: Message, 404: Invalid}, summary="Delete a job and its files")
def delete_job(request: ApiRequest, id: str) -> Answer[None]:
    submissions.delete(controlled(request, id))
    return Answer(204, None)
