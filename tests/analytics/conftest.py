import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

REAL_DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
PACKAGE_ABSENT = 77

# Numbers cross as raw doubles: a trip through text could make or break a tie.
R_PRELUDE = """
need <- function(package) if (!requireNamespace(package, quietly = TRUE)) { cat(package); quit(status = 77) }
take <- function(name, rows, columns) matrix(readBin(paste0(name, ".in"), "double", rows * columns), rows)
give <- function(value, ...) writeBin(as.double(c(NROW(value), value)), paste0(paste(..., sep = " "), ".out"))
tables <- list()
"""


def r_is_absent(what):
    reason = f"{what} is not installed, and it is the reference for these tests"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def run_r(tmp_path_factory):
    """Run R code on the named matrices in `tables`. Each `give(value, words...)` comes back as a 2-D array."""

    def run(code, tables=None, packages=()):
        if not shutil.which("Rscript"):
            r_is_absent("R")
        folder = tmp_path_factory.mktemp("r")
        lines = [R_PRELUDE, *(f'need("{package}")' for package in packages)]
        for name, values in (tables or {}).items():
            np.asarray(values, dtype=float).T.tofile(folder / f"{name}.in")
            lines.append(f"tables[[{json.dumps(name)}]] <- take({json.dumps(name)}, {len(values)}, {values.shape[1]})")
        (folder / "script.R").write_text("\n".join([*lines, code]), encoding="utf-8")
        done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True, timeout=300)
        if done.returncode == PACKAGE_ABSENT:
            r_is_absent(f"The R package {done.stdout}")
        assert done.returncode == 0, done.stderr
        given = {file.stem: np.fromfile(file) for file in folder.glob("*.out")}
        return {name: numbers[1:].reshape((int(numbers[0]), -1), order="F") for name, numbers in given.items()}

    return run


@pytest.fixture(scope="session")
def real_table():
    def find(name):
        if not (REAL_DATA / name).is_file():
            pytest.skip(f"The public table {name} is not beside this checkout")
        return REAL_DATA / name

    return find
