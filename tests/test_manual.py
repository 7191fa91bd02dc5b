"""Runs the manual's examples as they are written, on small made-up files with the names that they use."""

import gzip
import json
import os
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple
from wsgiref.simple_server import WSGIRequestHandler, make_server

import numpy as np
import pandas as pd
import pytest
from django.core.wsgi import get_wsgi_application
from typer.testing import CliRunner

from analytics import analyse
from analytics.recipe import parse_recipe
from corazon_web.cli import app
from jobs import states
from tests.analytics.examples import counts, frame
from tests.support.jobs import queued_job, run_next
from tests.support.needs import CHECKOUT, program
from tests.support.quick import lend_for_quick_tasks

# Their commands install, serve, test or measure the product. The system tests and the benchmarks run those.
NOT_FOR_USERS = {"hosting.md", "contributing.md", "speed.md"}
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
IN_A_SENTENCE = re.compile(r"`(?:\.venv/bin/)?(corazon (?:run|score) [^`]+)`")


class Example(NamedTuple):
    place: str
    language: str
    text: str


def examples_in(page):
    text = page.read_text(encoding="utf-8")
    found = [(it.start(), *it.groups()) for it in FENCED.finditer(text)]
    found += [(it.start(), "sh", it[1]) for it in IN_A_SENTENCE.finditer(text)]
    for start, language, example in found:
        line = text.count("\n", 0, start) + 1
        # A block with no language is the picture of a table.
        if language:
            yield Example(f"{page.name}:{line}", "curl" if "curl " in example else language, example)


PAGES = [
    page for page in (CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))) if page.name not in NOT_FOR_USERS
]
EXAMPLES = [example for page in PAGES for example in examples_in(page)]


def each_example(language):
    chosen = [example for example in EXAMPLES if example.language == language]
    return pytest.mark.parametrize("text", [it.text for it in chosen], ids=[it.place for it in chosen])


@pytest.fixture
def users_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Drawing takes seconds for each run, and has tests of its own.
    monkeypatch.setattr("analytics.export.folder.write_figures", lambda *_: [])
    table = frame(counts(60, 8))
    table.to_csv("counts.tsv", sep="\t")
    sheet = {"CellType": ["basal", "luminal"] * 4, "Status": [*"vvppllvv"], "class": [*"aaaabbbb"]}
    pd.DataFrame(sheet, table.columns.rename("sample")).to_csv("samples.csv")
    Path("recipe.json").write_text('{"preset": "recommended", "label": "CellType", "objects": "samples"}')
    Path("reactome.gmt").write_text("\t".join(["A set", "Made up", *table.index[:30]]) + "\n")
    Path("predictions.csv").write_text("truth,call,probability\nsick,sick,0.9\nwell,sick,0.6\nwell,well,0.1\n")
    Path("static").symlink_to(CHECKOUT / "static")
    write_salmon_files(table)
    earlier = analyse("counts.tsv", {"normalize": {"unit": "cpm"}})
    earlier.write("results")
    Path("normalized.tsv").symlink_to("results/normalized.tsv")


def write_salmon_files(table):
    names = pd.Index([f"t{row}" for row in range(len(table))], name="Name")
    for sample in table.columns[:3]:
        (folder := Path("salmon", sample)).mkdir(parents=True)
        reads = table[sample].to_numpy()
        columns = {"Length": 1200, "EffectiveLength": 1000.5, "TPM": 1e6 * reads / np.sum(reads), "NumReads": reads}
        pd.DataFrame(columns, names).to_csv(folder / "quant.sf", sep="\t")
    exon = '1\tmade\texon\t1\t1200\t.\t+\t.\tgene_id "g{}"; transcript_id "{}";\n'
    exons = "".join(exon.format(row // 2, name) for row, name in enumerate(names))
    Path("annotation.gtf.gz").write_bytes(gzip.compress(exons.encode()))


def test_every_kind_of_example_has_a_test_here():
    assert {example.language for example in EXAMPLES} == {"sh", "curl", "python", "json", "r"}


@each_example("sh")
def test_commands(text, users_folder):
    for command, *words in filter(None, (shlex.split(line, comments=True) for line in text.splitlines())):
        assert command in ("corazon", "make"), f"Nothing here runs {command}"
        if command == "make":
            assert f"\n{words[0]}:" in (CHECKOUT / "Makefile").read_text()
            continue
        arguments = [str(it) for word in words for it in (sorted(Path().glob(word)) if "*" in word else [word])]
        assert words[0] in ("run", "score"), f"Nothing here runs corazon {words[0]}"
        done = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert done.exit_code == 0, done.output


@each_example("json")
def test_recipes(text, users_folder):
    recipe = json.loads(text)
    summary = analyse("counts.tsv", recipe, samples="samples.csv").summary
    assert {"cluster", *parse_recipe(recipe).studies} & set(recipe) <= set(summary)


@each_example("python")
def test_python(text, users_folder):
    exec(text, {})


@each_example("r")
def test_r(text, users_folder):
    subprocess.run([program("Rscript"), "-"], input=text, text=True, check=True)


@pytest.fixture
def server(own_data_folder, child, monkeypatch):
    """The site and its worker in the test's own thread, and so in its transaction. It keeps each answer's status."""
    site = get_wsgi_application()
    lend_for_quick_tasks(child, monkeypatch)
    monkeypatch.setattr("jobs.tasks._publish", lambda task, *arguments: task(*arguments))

    def application(environ, start_response):
        while states.waiting().exists():
            assert run_next(child).status == "download"
        return site(environ, start_response)

    class Handler(WSGIRequestHandler):
        def log_request(self, code, size):
            server.statuses.append(int(code))

    with make_server("127.0.0.1", 0, application, handler_class=Handler) as server:
        server.timeout, server.statuses = 0.02, []
        yield server


@each_example("curl")
def test_http(text, users_folder, server):
    """`$ID` is the `id` of the answer before, or else that of a job."""
    # Whatever address an example gives, it reaches only this server.
    curl = f'curl() {{ {program("curl")} --noproxy "*" --connect-to ::127.0.0.1:{server.server_port} "$@"; }}\n'
    latest_id = queued_job().public_id
    for commands in filter(None, re.split(r"^(?=curl )", text, flags=re.MULTILINE)):
        environment = os.environ | {"ID": latest_id}
        with subprocess.Popen(["bash", "-ec", curl + commands], env=environment, stdout=subprocess.PIPE) as shell:
            while shell.poll() is None:
                server.handle_request()
            printed = shell.stdout.read()
        assert (shell.returncode, set(server.statuses) - {200, 202}) == (0, set()), printed
        answer = json.loads(printed or "{}")
        assert answer.get("status") != "error", answer
        latest_id = answer.get("id", latest_id)
    assert server.statuses[-1] == 200
