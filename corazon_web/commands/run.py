import gc
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from analytics.errors import InputError
from analytics.explain.enrichment_terms import require_gene_clusters
from analytics.export.drawers import Draw, drawing_processes
from analytics.journal import Journal, ProgressListener
from analytics.read.inputs import InputFile, Inputs
from analytics.recipe import parse_recipe

OBJECTS_BETWEEN_COLLECTIONS = 200_000


def run_locally(
    tables: list[Path], out: Path, recipe_file: Path | None, side_files: dict[str, Path | None], *, figures: bool
) -> None:
    given = {role: path for role, path in side_files.items() if path}
    inputs = Inputs(
        [InputFile(str(table), _readable(table)) for table in tables],
        **{role: InputFile(str(path), _readable(path)) for role, path in given.items()},
    )
    recipe = parse_recipe(_readable(recipe_file).read_bytes() if recipe_file else {"preset": "recommended"})
    if "gene_sets" in given:
        require_gene_clusters(recipe)

    keep = [*tables, *given.values()]
    if recipe_file and recipe_file not in _earlier_results(out):
        keep.append(recipe_file)

    with _lean_libraries(), drawing_processes() if figures else nullcontext(list[Draw]()) as processes:
        from analytics.pipeline import run
        from analytics.report.files import write_result

        with _progress_bar() as on_progress, _staged(out, keep=keep) as folder:
            analysis = run(inputs, recipe, Journal(on_progress))
            write_result(analysis, folder, figures=figures, processes=processes)
    print(f"{analysis.in_words}.")
    for note in analysis.journal.notes:
        print(f"Note: {note}")
    print(f"The results are in {out}")


class _NoPandas:
    """scikit-learn and pyarrow work without pandas, but load it if they find it. The command has no DataFrame."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


@contextmanager
def _lean_libraries() -> Iterator[None]:
    """On a small table, loading them is most of the work."""
    # That makes a million objects that last, which Python would search for cycles again and again.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # A run holds BLAS to one thread. This also reaches scipy's, which is loaded in the middle of it.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.meta_path.insert(0, finder := _NoPandas())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)


def _readable(path: Path) -> Path:
    if not path.is_file() or not os.access(path, os.R_OK):
        raise InputError(f"There is no readable file at {path}.")
    return path


@contextmanager
def _staged(out: Path, *, keep: list[Path]) -> Iterator[Path]:
    """Give a folder to write in, and move its files to `out` only once all of them are there."""
    nearest = next(folder for folder in (out, *out.resolve().parents) if os.path.lexists(folder))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"The results cannot be written to {out}. Give a folder that you can write in (--out).")
    with tempfile.TemporaryDirectory(prefix=".corazon-", dir=nearest) as staging:
        yield Path(staging)
        written = {out / file.name: file for file in Path(staging).iterdir()}
        outdated = _earlier_results(out)
        if clash := {path.resolve() for path in keep} & {path.resolve() for path in written}:
            raise InputError(f"The results would overwrite the input {clash.pop()}. Choose another folder (--out).")
        if folders := [target for target in written if target.is_dir()]:
            raise InputError(f"The folder {folders[0]} has the name of a result file. Choose another folder (--out).")
        out.mkdir(parents=True, exist_ok=True)
        for file in outdated:
            if file.resolve() not in {path.resolve() for path in keep}:
                file.unlink()
        for target, file in written.items():
            file.replace(target)


def _earlier_results(out: Path) -> list[Path]:
    """The files of an earlier run into this folder. Left there, its clusters would pass for this run's."""
    try:
        names = set(json.loads((out / "summary.json").read_bytes())["files"])
    except OSError, ValueError, LookupError, TypeError:
        return []
    return [file for file in out.iterdir() if file.name in names and file.is_file()]


@contextmanager
def _progress_bar() -> Iterator[ProgressListener | None]:
    if not sys.stderr.isatty():
        yield None
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Starting", total=1)
        yield lambda stage, done: progress.update(task, description=stage, completed=done)
