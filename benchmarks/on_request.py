"""What is made on request, outside any job: previews, views, exports and the Tools tab.

python -m benchmarks.on_request [--sizes small usual tenfold] [--parts result tools]

Each is timed once, when nothing of it is cached, after a tiny one of its kind has loaded what it needs.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import requests

import analytics
from analytics.export.offers import EXPORTS
from benchmarks.contest import unthrottle_blas
from benchmarks.interfaces import COMMAND, SIZES, seconds, write_inputs
from benchmarks.served import SECONDS_BETWEEN_POLLS, Files, opened_form, running_server, through_api
from tests.support.instance import Instance

Tasks = Iterator[tuple[str, Callable[[], object]]]

PREDICTIONS = {"tiny": 50, "small": 1000, "usual": 25_000, "tenfold": 250_000}
TEST_VALUES = {"tiny": 5, "small": 100, "usual": 1000, "tenfold": 10_000}
FIGURES = ("heatmap.png", "heatmap.pdf", "heatmap.svg", "pca.png", "pca.pdf")


def ask_until(ask: Callable[[], requests.Response], is_there: Callable[[requests.Response], object]) -> None:
    while not is_there(answer := ask()):
        answer.raise_for_status()
        time.sleep(SECONDS_BETWEEN_POLLS)


def fetch(address: str) -> None:
    ask_until(partial(requests.get, address), lambda answer: answer.status_code == 200)


def preview(site: Instance, files: Files) -> None:
    browser, form = opened_form(site, {"preset": "recommended"})
    table = {"table": (files["table"].name, files["table"].read_bytes())}
    form["table_key"] = browser.post(f"{site.url}/submit/upload", form, files=table).json()["key"]
    ask_until(partial(browser.post, f"{site.url}/submit/check", form), lambda answer: "preview" in answer.json())


def of_a_result(site: Instance, size: str) -> Tasks:
    files = write_inputs(site.folder, size)
    del files["gene_sets"]
    yield "Upload and preview", partial(preview, site, files)
    job = through_api(site, files, {"preset": "recommended"})
    page = f"{site.url}/results/{job['id']}"
    yield "The heatmap's data", partial(fetch, f"{page}/figures/heatmap")
    gene = pl.read_csv(site.file(job, "clusters.tsv"), separator="\t").item(0, 0)
    yield "One gene", partial(fetch, f"{page}/gene?id={gene}")
    yield "results.zip", partial(fetch, f"{page}/files/results.zip")
    for name in (*FIGURES, *EXPORTS):
        yield name, partial(fetch, f"{page}/exports/{name}")


def score_by_api(site: Instance, table: Path, options: dict[str, str]) -> None:
    tools = f"{site.url}/api/v1/tools"
    scoring = requests.post(f"{tools}/score", options, files={"table": table.read_bytes()}).json()
    ask = partial(requests.get, f"{tools}/results/{scoring['id']}")
    ask_until(ask, lambda answer: answer.json()["status"] != "running")
    assert (state := ask().json())["status"] == "done", state


def through_tools_page(site: Instance, path: str, form: str, options: dict[str, str], **files: bytes) -> None:
    browser = requests.Session()
    browser.get(address := site.url + path)
    fields = {f"{form}.{key}": text for key, text in options.items()}
    fields |= {"form": form, "csrfmiddlewaretoken": browser.cookies["corazon_csrf"]}
    (answer := browser.post(address, fields, files=files)).raise_for_status()
    if answer.status_code == 202:
        fetch(answer.url)


def of_the_tools(site: Instance, size: str) -> Tasks:
    random, table = np.random.default_rng(0), site.folder / "predictions.csv"
    truth = random.integers(2, size=PREDICTIONS[size])
    amount = random.normal(size=len(truth))
    for kind, (actual, predicted, more) in {
        "scores": (truth, truth + amount, {"positive": "1"}),
        "amounts": (amount, amount + random.normal(size=len(truth)), {}),
    }.items():
        pl.DataFrame({"truth": actual, "call": predicted}).write_csv(table, float_precision=5)
        options: dict[str, Any] = {"actual": "truth", "predicted": "call"} | more
        command = [*COMMAND, "score", table, *(f"--{key}={text}" for key, text in options.items())]
        on_page = partial(through_tools_page, site, "/tools", "columns", options, table=table.read_bytes())
        yield f"Score {kind}, page", on_page
        yield f"Score {kind}, API", partial(score_by_api, site, table, options)
        yield f"Score {kind}, Python", partial(analytics.score, table, **options)
        yield f"Score {kind}, command", partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
    groups = {name: random.normal(size=TEST_VALUES[size]).round(5).tolist() for name in ("first", "second")}
    typed = {name: "\n".join(map(str, values)) for name, values in groups.items()}
    yield "t-test, page", partial(through_tools_page, site, "/tools/tests", "t", typed)
    yield "t-test, API", lambda: requests.post(f"{site.url}/api/v1/tools/tests/t", json.dumps(groups)).json()["p"]
    yield "t-test, Python", partial(analytics.single_test, "t", **groups)


PARTS = {"result": of_a_result, "tools": of_the_tools}


def main() -> None:
    unthrottle_blas()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=list(SIZES), default=list(SIZES)[1:])
    parser.add_argument("--parts", nargs="+", choices=list(PARTS), default=list(PARTS))
    asked = parser.parse_args()
    with running_server(CORAZON_WARM_UMAP="off") as site:
        print(f"| Seconds | {' | '.join(asked.sizes)} |\n|---|{'---|' * len(asked.sizes)}")
        for part in asked.parts:
            times = [{name: seconds(work) for name, work in PARTS[part](site, size)} for size in ("tiny", *asked.sizes)]
            for name in times[0]:
                print(f"| {name} | {' | '.join(of_size[name] for of_size in times[1:])} |", flush=True)


if __name__ == "__main__":
    main()
