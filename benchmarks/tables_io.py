"""Reading and writing large tables, beside polars alone. Run as `python -m benchmarks.tables_io`."""

import argparse
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.journal import Journal
from analytics.pipeline import run
from analytics.read.inputs import InputFile, Inputs
from analytics.read.load import read_inputs
from analytics.read.reading import Reading
from analytics.recipe import parse_recipe
from analytics.report.files import write_files
from analytics.table import Matrix
from benchmarks.simulate import draw_counts

TARGET_RATIO = 1.5
ROWS_PER_BLOCK = 2000
AS_IT_IS = parse_recipe({})


def write_example(path: Path, rows: int, columns: int, *, fractions: bool) -> None:
    random = np.random.default_rng(0)
    names = [f"sample_{number}" for number in range(columns)]
    with path.open("wb") as stream:
        for start in range(0, rows, ROWS_PER_BLOCK):
            ids = pl.Series("gene", [f"ENSG{row:011}" for row in range(start, min(rows, start + ROWS_PER_BLOCK))])
            counts = draw_counts(random.normal(4, 3, (len(ids), 1)).repeat(columns, axis=1), random)
            values = (counts * random.uniform(0.5, 2, counts.shape)).round(4) if fractions else counts
            block = pl.DataFrame(values, schema=names, orient="row").insert_column(0, ids)
            block.write_csv(stream, separator="\t", include_header=not start)


def read_ours(path: Path) -> Reading:
    return read_inputs(Inputs([InputFile(path.name, path)]), AS_IT_IS.read)


def read_with_polars(path: Path) -> Matrix:
    return pl.read_csv(path, separator="\t").drop("gene").to_numpy()


def unchanged(reading: Reading) -> Analysis:
    return run(Inputs([]), AS_IT_IS, Journal(None), genes=reading)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(what: str, ours: Callable[[], object], alone: Callable[[], object], repeats: int) -> None:
    """The two take turns, so that a busy moment slows both."""
    best_ours, best_alone = np.min([(seconds(ours), seconds(alone)) for _ in range(repeats)], axis=0)
    ratio = best_ours / best_alone
    print(f"{what:<22}{best_ours:>8.2f}{best_alone:>10.2f}{ratio:>7.2f}{'  over' if ratio > TARGET_RATIO else ''}")


def side_by_side(path: Path, label: str, repeats: int) -> None:
    """Our writing is that of all result files, of which normalized.tsv is the only large one."""
    reading, expected = read_ours(path), read_with_polars(path)
    np.testing.assert_array_equal(reading.table.values, expected)
    compare(f"read {label}", partial(read_ours, path), partial(read_with_polars, path), repeats)

    # Normalized values are fractions in general, so polars too is given floats.
    frame = pl.read_csv(path, separator="\t").cast({pl.Int64: pl.Float64})
    ours = partial(write_files, unchanged(reading), path.parent)
    compare(f"write {label}", ours, partial(frame.write_csv, path.with_name("alone.tsv"), separator="\t"), repeats)
    for name in ("normalized.tsv", "alone.tsv"):
        np.testing.assert_array_equal(read_with_polars(path.with_name(name)), expected)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def print_costs(path: Path) -> None:
    start = time.perf_counter()
    reading = read_ours(path)
    reading_took, reading_peak = time.perf_counter() - start, peak_megabytes()
    writing_took = seconds(partial(write_files, unchanged(reading), path.parent))
    columns = len(reading.table.samples)
    print(f"{columns:>7,}{reading_took:>9.2f}{reading_peak:>9,.0f}{writing_took:>9.2f}{peak_megabytes():>15,.0f}")


def print_costs_of_polars(path: Path) -> None:
    reading_took = seconds(partial(read_with_polars, path))
    frame = pl.read_csv(path, separator="\t").cast({pl.Int64: pl.Float64})
    writing_took = seconds(partial(frame.write_csv, path.with_name("alone.tsv"), separator="\t"))
    print(f"{'polars':>7}{reading_took:>9.2f}{writing_took:>18.2f}")


def in_fresh_process(work: Callable[[], None]) -> None:
    """All the work is done so: on Linux, a child's peak memory starts from its parent's."""
    sys.stdout.flush()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pool.submit(work).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=60_000)
    parser.add_argument("--columns", type=int, nargs="+", default=[200, 600, 2000], help="the first is compared")
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.tsv"
        print(f"{asked.rows:,} x {asked.columns[0]:,}, best of {asked.repeats}; the target ratio is {TARGET_RATIO}")
        print(f"{'':<22}{'ours, s':>8}{'polars, s':>10}{'ratio':>7}")
        for label, fractions in (("whole numbers", False), ("fractions", True)):
            in_fresh_process(partial(write_example, path, asked.rows, asked.columns[0], fractions=fractions))
            in_fresh_process(partial(side_by_side, path, label, asked.repeats))
        print(f"\n{asked.rows:,} rows of whole numbers, each width in a fresh process, and under it polars alone")
        print("columns  read, s  peak MB write, s whole job's MB")
        for columns in asked.columns:
            in_fresh_process(partial(write_example, path, asked.rows, columns, fractions=False))
            in_fresh_process(partial(print_costs, path))
            in_fresh_process(partial(print_costs_of_polars, path))


if __name__ == "__main__":
    main()
