"""What holds of every clustering as it runs: threads, progress, compiling and the memory it may take."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from analytics import InputError, analyse, pipeline
from analytics.engine.compiled import ENGINE, SOURCES
from analytics.engine.lanes import BYTES
from analytics.journal import Journal
from analytics.read.inputs import Inputs
from analytics.recipe import parse_recipe
from tests.analytics.awkward import awkward

CLUSTERINGS = [
    {"method": "kmeans"},
    {"method": "meanshift", "quantile": 0.05},
    {"method": "meanshift", "bandwidth": 9, "bin_seeding": True, "components": 5},
    *({"method": "hierarchical", "linkage": linkage} for linkage in ("ward.d2", "single", "average", "median")),
    {"method": "hierarchical", "distance": "spearman"},
    {"method": "hierarchical", "distance": "manhattan", "linkage": "single"},
]
COUNT_COMPILATIONS = """
import sys, numpy as np, pandas as pd
from numba.core import event
from analytics import analyse
table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 7)), columns=list("abcdefg"))
analyse(table)
with event.install_recorder("numba:compile") as recorder:
    for cluster in {clusterings}:
        for objects, rows in (("genes", 300), ("genes", 9), ("samples", 300)):
            few = {{}} if cluster["method"] == "meanshift" else {{"k": 2}}
            analyse(table[:rows], {{"objects": objects, "cluster": cluster | few}})
    for dimensions in (2, 3):
        maps = [{{"method": it, "dimensions": dimensions}} for it in ("pcoa", "mds", "nmds", "tsne", "isomap")]
        analyse(table, {{"reduce": maps}})
        others = {{"distance": "pearson"}}, {{}}, {{"max_iter": 2}}, {{"exact": True, "angle": 1}}, {{"radius": 1}}
        maps = [options | other for options, other in zip(maps, others)]
        analyse(table, {{"objects": "samples", "reduce": maps}})
print([record.data["dispatcher"] for _, record in recorder.buffer])
"""


def frame(genes=5000, samples=40):
    return pd.DataFrame(awkward("plain", genes, samples, seed=1)).add_prefix("s")


@pytest.mark.parametrize("cluster", CLUSTERINGS, ids=str)
def test_threads_change_no_digit_and_progress_is_reported_on_the_way(monkeypatch, cluster):
    results, reports = [], []
    for threads in "123":
        monkeypatch.setenv("CORAZON_THREADS", threads)
        reports.clear()
        recipe = {"cluster": cluster, "reduce": [{"method": "pca"}]}
        results.append(analyse(frame(), recipe, on_progress=lambda *report: reports.append(report)).tables)
    for name, table in results[0].items():
        assert all(table.equals(other[name]) for other in results[1:]), name
    assert len({done for stage, done in reports if stage.startswith("Clustering")}) > 3
    assert [done for _, done in reports] == sorted(done for _, done in reports)


def test_after_the_first_run_nothing_is_compiled():
    code = COUNT_COMPILATIONS.format(clusterings=CLUSTERINGS)
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_change_in_any_kernel_would_renew_the_cache():
    marked = re.compile(r"(?m)^@(kernel|inlined|summing)$")
    assert {path for path in ENGINE.parent.rglob("*.py") if marked.search(path.read_text())} <= set(SOURCES)


@pytest.mark.skipif(BYTES == 64, reason="This processor has none, so every other test already shows it")
def test_the_kernels_are_right_on_a_processor_without_wide_vectors(tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    tests = ["tests/analytics/engine", "tests/analytics/cluster/test_linkage.py", "-k", "duplicates"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", *tests], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_a_job_too_large_for_the_memory_is_refused_with_a_size_that_fits(monkeypatch):
    monkeypatch.setenv("CORAZON_JOB_MEMORY_MB", "260")
    recipe, stages = {"cluster": {"method": "hierarchical"}}, set()
    with pytest.raises(InputError, match=r"may use 260 MB.*select.top_variable") as refusal:
        analyse(frame(), recipe, on_progress=lambda stage, _: stages.add(stage))
    assert "Clustering the genes" not in stages
    fitting = int(re.search(r"The ([\d,]+) most", str(refusal.value))[1].replace(",", ""))
    assert analyse(frame(), recipe | {"select": {"top_variable": fitting}}).summary["analysed"]["genes"] == fitting


def test_a_table_too_large_to_normalize_is_refused(monkeypatch):
    monkeypatch.setenv("CORAZON_JOB_MEMORY_MB", "251")
    with pytest.raises(InputError, match=r"About 1,500 genes would fit"):
        analyse(frame(), {})


def test_work_that_cannot_meet_the_deadline_is_refused_before_it_starts(monkeypatch):
    monkeypatch.setenv("CORAZON_THREADS", "1")
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 10))).add_prefix("s")
    with pytest.raises(InputError, match=r"a job may take 1\. The 44,000 most variable"):
        pipeline.run(Inputs([table]), parse_recipe({"cluster": {"method": "kmeans"}}), Journal(), seconds=1)
