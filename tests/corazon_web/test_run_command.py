import contextlib
import json
import os
import pty
import subprocess
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import analytics
from analytics.journal import Journal
from analytics.warm_up import compile_once
from corazon_web.cli import main
from tests.analytics.examples import counts, frame


@pytest.fixture
def table(tmp_path):
    frame(counts()).to_csv(tmp_path / "counts.tsv", sep="\t")
    return tmp_path / "counts.tsv"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def corazon_run(tmp_path, monkeypatch, capsys):
    """Run the command in this process; gives its exit status and standard error."""

    def run(table, out, recipe=None, *, figures=False):
        arguments = ["corazon", "run", str(table), "--out", str(out), *["--no-figures"] * (not figures)]
        if recipe is not None:
            (tmp_path / "given.json").write_text(json.dumps(recipe))
            arguments += ["--recipe", str(tmp_path / "given.json")]
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return run


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_the_command_and_the_python_call_give_the_same_tables(corazon_run, table, out):
    assert corazon_run(table, out) == (0, "")
    tables = analytics.analyse(frame(counts())).tables
    assert {file.stem for file in out.glob("*.tsv")} == set(tables) >= {"normalized", "clusters", "pca"}
    for name, expected in tables.items():
        written = pd.read_csv(out / f"{name}.tsv", sep="\t", index_col=0)
        assert_frame_equal(written, expected, check_dtype=False, check_index_type=False, check_exact=True)


@pytest.mark.parametrize(
    ("recipe", "named"), [({"clustr": {}}, "clustr"), ({"cluster": {"method": "kmeans", "k": 99}}, "cluster.k")]
)
def test_a_refusal_exits_with_2_and_leaves_nothing(corazon_run, table, out, recipe, named):
    status, message = corazon_run(table, out, recipe)
    assert status == 2
    assert named in message
    assert set(contents(out.parent)) == {"counts.tsv", "given.json"}


def test_an_absent_table_is_refused_by_name(corazon_run, tmp_path, out):
    status, message = corazon_run(tmp_path / "absent.tsv", out)
    assert status == 2
    assert "absent.tsv" in message


def test_a_new_run_removes_the_earlier_results_and_nothing_else(corazon_run, table, out):
    corazon_run(table, out)
    (out / "mine.tsv").write_text("mine")
    corazon_run(table, out, {})
    assert {file.stem for file in out.glob("*.tsv")} == {"normalized", "factors", "excluded", "mine"}


def test_figures_and_the_report_are_written_as_in_python_and_cleared_by_the_next_run(corazon_run, table, out, tmp_path):
    assert corazon_run(table, out, figures=True) == (0, "")
    written = contents(out)
    assert {"heatmap.svg", "pca.svg", "profiles.svg", "libraries.svg", "report.html"} <= set(written)
    assert set(json.loads(written["summary.json"])["files"]) == set(written)
    analytics.analyse(table).write(tmp_path / "python")
    assert contents(tmp_path / "python").keys() == written.keys()
    assert all(file.read_bytes() == written[file.name] for file in (tmp_path / "python").glob("*.svg"))
    corazon_run(table, out)
    assert {file.suffix for file in out.iterdir()} == {".tsv", ".json"}


def loaded_by(table, out, recipe):
    table.with_name("given.json").write_text(json.dumps(recipe))
    arguments = ["run", table, "--recipe", table.with_name("given.json"), "--out", out, "--no-figures"]
    command = [sys.executable, "-X", "importtime", "-m", "corazon_web", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_without_figures_neither_what_draws_nor_the_compiler_is_loaded(table, out):
    compile_once(Journal())
    loaded = loaded_by(table, out, {"preset": "recommended"})
    assert "analytics.report.files" in loaded
    assert not loaded & {"matplotlib", "analytics.sections", "numba.np.linalg", "scipy.linalg"}


def test_scikit_learn_and_pyarrow_do_without_pandas(tmp_path, out):
    frame(counts()).to_parquet(table := tmp_path / "counts.parquet")
    loaded = loaded_by(table, out, {"preset": "recommended", "markers": {}})
    assert loaded & {"sklearn.tree", "pyarrow", "pandas.core"} == {"sklearn.tree", "pyarrow"}
    assert (out / "markers.tsv").exists()


def test_a_refusal_keeps_the_earlier_results(corazon_run, table, out):
    corazon_run(table, out)
    before = contents(out)
    assert corazon_run(table, out, {"normalize": {"unit": "tpm"}})[0] == 2
    assert corazon_run(out / "normalized.tsv", out, {})[0] == 2
    assert contents(out) == before


def test_another_programs_summary_in_the_folder_is_no_obstacle(corazon_run, table, out):
    out.mkdir()
    (out / "summary.json").write_text('{"files": 3}')
    assert corazon_run(table, out, {}) == (0, "")


@pytest.mark.parametrize(
    "obstruct",
    [
        lambda out: out.touch(),
        lambda out: out.symlink_to("nowhere"),
        lambda out: (out / "factors.tsv").mkdir(parents=True),
    ],
    ids=["a file", "a broken link", "a folder named as a result"],
)
def test_an_unusable_folder_is_refused(corazon_run, table, out, obstruct):
    obstruct(out)
    status, message = corazon_run(table, out, {})
    assert status == 2
    assert "--out" in message


def test_a_terminal_gets_a_progress_bar(table, out):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "corazon_web", "run", table, "--out", out, "--no-figures"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # how Linux reports that the other end has closed
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    assert process.returncode == 0
    assert b"100%" in shown
