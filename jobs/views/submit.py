"""The Submit page, and the two calls that its script makes."""

from itertools import zip_longest
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from analytics.errors import InputError
from analytics.explain.enrichment_terms import require_gene_clusters, with_enrichment
from analytics.phrases import in_bytes
from analytics.recipe import parse_recipe
from analytics.recipe.evaluate import require_predictor
from analytics.recipe.preset import TableFacts
from analytics.recipe.read import KINDS, noun_for
from jobs import submissions
from jobs.datasets import store_as
from jobs.examples import EXAMPLES, store_example
from jobs.gene_sets import installed, store_collection
from jobs.models import ROLES, Dataset, Job
from jobs.previews import stored_preview, trial_of
from jobs.recipe_form.draft import Draft, choices_in, posted_choices
from jobs.recipe_form.layout import sections
from jobs.recipe_form.wording import in_form_words
from jobs.sources import Source
from jobs.tasks import ask_for_preview
from jobs.views.access import submitters_only, with_job
from jobs.visitors import Visitor

type Datasets = dict[str, Dataset]


@require_http_methods(["GET", "HEAD", "POST"])
@submitters_only
def submit_page(request: HttpRequest) -> HttpResponse:
    visitor = Visitor.remembered(request)
    if request.method != "POST":
        return _form(request, Draft.of({}, None), {})
    datasets: Datasets = {}
    name = request.POST.get("name", "")
    try:
        _collect_datasets(request, visitor, datasets)
        if "table" not in datasets:
            raise InputError("Choose a file or an example first.")
        draft = _draft(request, datasets)[0]
        if problem := _verdict(draft, datasets)[1]:
            raise InputError(problem)
        job, _ = submissions.submit(visitor, datasets, draft.recipe(), name, notify="notify" in request.POST)
    except InputError as error:
        return _form(request, _draft(request, datasets)[0], datasets, name, str(error))
    return redirect("job", job.public_id)


@require_safe
@submitters_only
@with_job(control=True)
def run_again(request: HttpRequest, job: Job) -> HttpResponse:
    return _form(request, Draft.of(choices_in(parse_recipe(job.recipe)), None), job.datasets, job.name)


@require_POST
@submitters_only
def upload(request: HttpRequest) -> HttpResponse:
    datasets: Datasets = {}
    try:
        _collect_datasets(request, Visitor.remembered(request), datasets)
    except InputError as error:
        return JsonResponse({"message": str(error)}, status=422)
    for dataset in datasets.values():
        return JsonResponse(_described(dataset))
    return JsonResponse({"message": "No file arrived. Choose it again."}, status=422)


@require_POST
@submitters_only
def check(request: HttpRequest) -> HttpResponse:
    """The form as it should now stand: the recommendation follows the table and some choices, and choices can clash."""
    datasets = _uploaded_datasets(request, Visitor.of(request))
    draft, source, preview = _draft(request, datasets)
    words, problem = _verdict(draft, datasets)
    answer: dict[str, Any] = {"values": draft.values, "baseline": draft.baseline, "words": words}
    answer["uploads"] = {role: _described(dataset) for role, dataset in datasets.items()}
    answer["advise_kmeans"] = draft.is_better_by_kmeans
    if source and preview is None:
        ask_for_preview(source)
        answer["reading"] = True
    elif source and preview:
        facts = draft.facts or TableFacts()
        answer["preview"] = {
            "key": source.key,
            "kind": facts.kind,
            "cells": facts.cells,
            "html": _preview_html(preview, facts),
        }
        answer["preview"] |= {part: preview.get(part) for part in ("names", "sheet", "problem")}
        if draft.facts and not problem and (trial := trial_of(source, draft.as_shown())):
            if (tried := stored_preview(source, trial)) is None:
                ask_for_preview(source, trial)
            answer["trying"], problem = tried is None, (tried or {}).get("problem", "")
    return JsonResponse(answer | {"problem": in_form_words(problem)})


def _verdict(draft: Draft, datasets: Datasets) -> tuple[str, str]:
    """What will run, in words, or else what is wrong."""
    words, problem = draft.verdict()
    if problem:
        return words, problem
    try:
        if "gene_sets" in datasets:
            require_gene_clusters(draft.as_shown())
        if "to_label" in datasets:
            require_predictor(draft.as_shown().evaluate)
    except InputError as error:
        return "", str(error)
    return with_enrichment(words, datasets.get("gene_sets")), ""


def _described(dataset: Dataset) -> dict[str, Any]:
    return {"key": dataset.key, "name": str(dataset), "size": in_bytes(dataset.size)}


def _draft(request: HttpRequest, datasets: Datasets) -> tuple[Draft, Source | None, dict[str, Any] | None]:
    choices = posted_choices(request.POST)
    unread = Draft.of(choices, None)
    read = unread.read_options()
    source = Source(datasets, read) if read and "table" in datasets else None
    preview = stored_preview(source) if source else None
    if preview and "facts" in preview:
        return Draft.of(choices, TableFacts(**preview["facts"])), source, preview
    return unread, source, preview


def _preview_html(preview: dict[str, Any], facts: TableFacts) -> str:
    turned = preview.get("orientation") == "genes_in_columns"
    genes, samples = (noun_for(objects, facts.kind, cells=facts.cells) for objects in ("genes", "samples"))
    values = (genes if turned else samples)[:-1].capitalize()
    cells = [[(column["role"], cell) for cell in column["cells"]] for column in preview.get("columns", [])]
    context = {
        "kind": KINDS[facts.kind],
        "genes": genes,
        "samples": samples,
        "turned": turned,
        "rows": list(zip_longest(*cells, fillvalue=("", ""))),
        "roles": {"id": "ID", "sample": values, "length": "Length", "annotation": "Annotation", "ignored": "Ignored"},
    }
    return render_to_string("submit/preview.html", preview | context)


def _uploaded_datasets(request: HttpRequest, visitor: Visitor) -> Datasets:
    found = {role: visitor.find_dataset(request.POST.get(f"{role}_key", "")) for role in ROLES}
    return {role: dataset for role, dataset in found.items() if dataset}


def _collect_datasets(request: HttpRequest, visitor: Visitor, datasets: Datasets) -> None:
    """Fill `datasets` in place, so that what was stored before a refusal is not lost."""
    datasets |= _uploaded_datasets(request, visitor)
    for role in ROLES:
        if files := request.FILES.getlist(role):
            datasets[role] = store_as(role, files, visitor)
    if "table" not in datasets and (example := EXAMPLES.get(request.POST.get("example", ""))):
        datasets["table"] = store_example(example, visitor)
    if "gene_sets" not in request.FILES and (collection := request.POST.get("collection")):
        datasets["gene_sets"] = store_collection(collection, visitor)
    if lost := [role for role in ROLES if request.POST.get(f"{role}_key") and role not in datasets]:
        raise InputError(f"The {ROLES[lost[0]]} that was uploaded is no longer on the server. Choose it again.")


def _form(request: HttpRequest, draft: Draft, datasets: Datasets, name: str = "", problem: str = "") -> HttpResponse:
    context = {
        "draft": draft,
        "sections": sections(draft.values),
        "words": _verdict(draft, datasets)[0],
        "problem": in_form_words(problem),
        "datasets": datasets,
        "name": name,
        "examples": EXAMPLES,
        "collections": list(installed()),
        "token_cookie": settings.CSRF_COOKIE_NAME,
        "upload_limit": settings.LIMITS.upload_bytes,
        "upload_limit_in_words": in_bytes(settings.LIMITS.upload_bytes),
    }
    return render(request, "submit/page.html", context, status=422 if problem else 200)
