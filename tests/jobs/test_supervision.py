"""The processes around a child: the parsers that it starts, and the successor that loads UMAP."""

import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from jobs.worker.supervision import Child
from tests.support.instance import Instance, is_alive, wait_until

# The real child, but for a parser that holds 400 MB and never ends.
WITH_A_PARSER = """
import subprocess, sys, types
from jobs.worker import child
parser = [sys.executable, "-c", "import signal; held = b'x' * 400_000_000; signal.pause()"]
sys.modules["jobs.worker.calls"] = types.SimpleNamespace(parse=lambda _: subprocess.run(parser))
child.main()
"""


@pytest.fixture
def parsing(monkeypatch):
    """Calls a child that starts a parser, and gives the outcome and the parser's process."""
    start, started = subprocess.Popen, []

    def start_with_a_parser(command, **options):
        started.append(start([command[0], "-c", WITH_A_PARSER], **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", start_with_a_parser)
    child = Child()

    def call(memory, *, wanted):
        parsers = []

        def still_wanted(*_):
            parsers.extend(wait_until(psutil.Process(started[0].pid).children, "the parser starts"))
            return wanted

        return child.call({"call": "parse"}, seconds=60, memory=memory, still_wanted=still_wanted), parsers

    yield call
    child.kill()


def test_a_parsers_memory_counts_against_the_cap(parsing):
    outcome, _ = parsing(300_000_000, wanted=True)
    assert outcome.ending == "out_of_memory"


def test_cancelling_stops_the_parser_too(parsing):
    _, (parser,) = parsing(10**10, wanted=False)
    wait_until(lambda: not is_alive(parser), "the parser is gone")


# The real child, but for a UMAP that is ready, or fails, when a file says so.
WITH_A_SLOW_UMAP = """
import os, pathlib, sys, time, types
from jobs.worker import child
def prepare_umap():
    while not (verdict := [*pathlib.Path(sys.argv[1]).glob("umap-*")]):
        time.sleep(0.01)
    assert verdict[0].name == "umap-ready"
sys.modules["analytics.warm_up"] = types.SimpleNamespace(prepare_umap=prepare_umap)
sys.modules["jobs.worker.calls"] = types.SimpleNamespace(pid=lambda _: os.getpid(), crash=lambda _: os._exit(1))
child.main()
"""


@pytest.fixture
def warming(monkeypatch, tmp_path):
    """A way to call a child that warms UMAP, and the processes that it starts."""
    start, started = subprocess.Popen, []

    def start_with_a_slow_umap(command, **options):
        started.append(start([command[0], "-c", WITH_A_SLOW_UMAP, tmp_path, *command[4:]], **options))
        return started[-1]

    def call(name):
        return child.call({"call": name}, seconds=60, memory=10**10, still_wanted=lambda *_: True).value

    monkeypatch.setattr(subprocess, "Popen", start_with_a_slow_umap)
    child = Child(warm_umap=True)
    yield call, started
    child.kill()
    assert all(process.poll() is not None for process in started)


def test_calls_are_answered_while_umap_loads_and_then_by_the_process_that_loaded_it(warming, tmp_path):
    call, started = warming
    assert call("pid") == started[0].pid
    (tmp_path / "umap-ready").touch()
    wait_until(lambda: call("pid") == started[1].pid, "the successor answers")
    assert started[0].poll() is not None
    call("crash")
    wait_until(lambda: call("pid") == started[3].pid, "a new successor answers")


def test_a_crash_does_not_start_the_loading_again(warming):
    call, started = warming
    call("crash")
    assert call("pid") == started[-1].pid
    assert [process.poll() for process in started] == [1, None, None]


def test_a_failure_to_load_umap_is_logged_and_costs_no_call(warming, tmp_path, caplog):
    call, started = warming
    (tmp_path / "umap-broken").touch()
    started[1].wait()
    assert call("pid") == started[0].pid
    assert "UMAP could not be prepared" in caplog.text


def test_a_worker_hands_its_jobs_to_the_process_that_warmed_umap(tmp_path):
    def job_children():
        found = []
        for process in site.processes("serve"):
            with suppress(psutil.NoSuchProcess):
                found += [process.cmdline()[-1]] if "--warm" in process.cmdline() else []
        return found

    def has_taken_over():
        site.wait_for(site.submit(recipe={}), "download")
        time.sleep(2)
        return job_children() == ["--umap"]

    with Instance(tmp_path, CORAZON_WARM_UMAP="on").start("serve") as site:
        wait_until(has_taken_over, "only the successor is left", seconds=600)
        job = site.submit(recipe={"objects": "samples", "reduce": [{"method": "umap"}]})
        assert "umap.tsv" in site.wait_for(job, "download")["files"]
