"""Whole jobs on a running server, as a script and as a browser see them."""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from analytics.recipe import parse_recipe
from jobs.recipe_form.draft import Draft, choices_in
from tests.support.instance import Instance

Files = dict[str, Path]

SECONDS_BETWEEN_POLLS = 0.05


@contextmanager
def running_server(**settings: str) -> Iterator[Instance]:
    """One that has done a job already, as a server in use has."""
    with tempfile.TemporaryDirectory() as folder:
        site = Instance(folder, **settings)
        try:
            site.wait_for(site.start("serve").submit(), "download")
            yield site
        finally:
            site.kill("serve")


def through_api(site: Instance, files: Files, recipe: dict[str, Any]) -> dict[str, str]:
    """From the start of the upload until the status is Download. Gives the job."""
    job = requests.post(f"{site.url}/api/v1/jobs", {"recipe": json.dumps(recipe)}, files=_attached(files)).json()
    _await_download(f"{site.url}/api/v1/jobs/{job['id']}")
    return job


def opened_form(site: Instance, recipe: dict[str, Any]) -> tuple[requests.Session, dict[str, Any]]:
    """A new visitor, and the fields that their form would send for this recipe."""
    browser, draft = requests.Session(), Draft.of(choices_in(parse_recipe(recipe)), None)
    browser.get(site.url)
    hidden = {"baseline": draft.baseline_json, "csrfmiddlewaretoken": browser.cookies["corazon_csrf"]}
    return browser, draft.values | hidden


def through_form(site: Instance, files: Files, recipe: dict[str, Any]) -> None:
    """From the empty form until the result page has arrived, before a browser would draw it."""
    browser, form = opened_form(site, recipe)
    page = browser.post(site.url, form, files=_attached(files))
    page.raise_for_status()
    _await_download(f"{page.url}/status")
    browser.get(page.url).raise_for_status()


def _attached(files: Files) -> dict[str, tuple[str, bytes]]:
    return {role: (file.name, file.read_bytes()) for role, file in files.items()}


def _await_download(address: str) -> None:
    with requests.Session() as session:
        while (state := session.get(address).json())["status"] in ("queued", "running"):
            time.sleep(SECONDS_BETWEEN_POLLS)
    assert state["status"] == "download", state
