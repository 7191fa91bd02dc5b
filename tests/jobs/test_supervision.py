"""Workbooks and HDF5 files are parsed in a process that the child starts."""

import subprocess

import psutil
import pytest

from jobs.worker.supervision import Child
from tests.support.instance import is_alive, wait_until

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
