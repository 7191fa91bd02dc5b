"""The tools' part of the HTTP API. Their options are checked by `analytics`, which words the refusals."""

import json
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja import Status as Answer

import analytics
from analytics.errors import InputError
from analytics.recipe.tools import TESTS, ScoreCells, ScoreColumns
from jobs.api.base import ApiRequest, Invalid, InvalidJob, Message, submitter
from jobs.tools.scorings import Scoring, store
from jobs.tools.tasks import measures_of

router = Router(tags=["Tools"])

SCORE_FIELDS = {
    "table": {"type": "string", "format": "binary"},
    **ScoreCells.model_json_schema()["properties"],
    **ScoreColumns.model_json_schema()["properties"],
}


class ScoringState(Schema):
    id: str
    status: Literal["running", "done", "error"]
    message: str = Field(description="The cause of an error.")
    measures: dict[str, Any] | None = Field(description="What `corazon score` prints, once the status is done.")


def _body(content_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {content_type: {"schema": schema}}}}


@router.post(
    "/score",
    response={202: ScoringState, 413: Message, 422: Message},
    summary="Score predictions",
    openapi_extra=_body("multipart/form-data", {"type": "object", "properties": SCORE_FIELDS}),
)
def score(request: ApiRequest) -> Answer[ScoringState]:
    """Send a `table` and name its columns, or send `tp`, `fp`, `fn` and `tn`. Then ask for the result."""
    visitor = submitter(request)
    tables = request.FILES.getlist("table")
    if request.POST.get("table") or len(tables) > 1 or set(request.FILES) - {"table"}:
        raise InputError("Send one file, in the field table, and every other field as text.")
    options = {key: text for key, text in request.POST.dict().items() if text}
    return Answer(202, scoring_state(request, store(tables[0] if tables else None, options, visitor)))


@router.get("/results/{id}", response={200: ScoringState, 404: Invalid}, summary="Get a scoring’s measures")
def scoring_state(request: HttpRequest, id: str) -> ScoringState:
    """Ask until the status is no longer `running`. Anyone who has the ID can read it, for a day."""
    if not (scoring := Scoring.find(id)):
        raise InvalidJob
    if not (answer := measures_of(scoring)):
        return ScoringState(id=id, status="running", message="", measures=None)
    if "problem" in answer:
        return ScoringState(id=id, status="error", message=answer["problem"], measures=None)
    return ScoringState(id=id, status="done", message="", measures=answer["value"])


@router.post(
    "/tests/{name}",
    response={200: dict[str, Any], 422: Message},
    summary="Run a single test",
    openapi_extra=_body("application/json", {"anyOf": [test.model_json_schema() for test in TESTS.values()]}),
)
def single_test(request: ApiRequest, name: str) -> dict[str, Any]:
    """`name` is `z`, `t` or `proportion`."""
    submitter(request)
    try:
        options = json.loads(request.body) if request.content_type != "multipart/form-data" else None
    except ValueError, RecursionError:
        options = None
    if not isinstance(options, dict):
        raise InputError('Send the options as a JSON object, such as {"count": 3, "size": 40, "proportion": 0.2}.')
    return analytics.single_test(name, **options)
