import os
import subprocess
import sys

import numpy as np
import pytest

from analytics import InputError
from analytics.export import drawers
from analytics.export.drawers import all_as_svg, as_svg, drawing_processes
from analytics.figures.chart import Axis, Chart, Line, Panel

KILLED_WITH_ITS_PROCESSES_WAITING = """
import os, signal
from analytics.export.drawers import drawing_processes
with drawing_processes() as processes:
    print(len(processes), flush=True)
    os.kill(os.getpid(), signal.SIGKILL)
"""


def chart(slope, height=280):
    line = Line(x=np.arange(3.0), y=slope * np.arange(3.0))
    return Chart(f"Slope {slope}", [Panel(Axis("x"), Axis("y"), [line])], height=height)


def test_other_processes_give_the_same_files_in_order_and_the_same_refusals(monkeypatch):
    monkeypatch.setenv("CORAZON_THREADS", "2")
    monkeypatch.setattr(drawers, "FIGURES_IN_THE_TIME_OF_LOADING", 2)
    charts = [chart(slope) for slope in range(1, 5)]
    expected = list(map(as_svg, charts))
    with drawing_processes() as processes:
        with pytest.raises(InputError, match="no room"):
            all_as_svg([chart(1, height=1)], processes)
        assert all_as_svg(charts[:2], processes) == expected[:2]
        assert all_as_svg(charts, processes) == expected


def test_a_drawing_process_ends_silently_when_its_parent_is_killed():
    """It shares its parent's standard error, which is read here until all have closed it."""
    command = [sys.executable, "-c", KILLED_WITH_ITS_PROCESSES_WAITING]
    done = subprocess.run(command, env=os.environ | {"CORAZON_THREADS": "2"}, capture_output=True, timeout=60)
    assert (done.stdout, done.stderr) == (b"1\n", b"")
