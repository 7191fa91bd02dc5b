"""What the child process can be asked to do. Arguments and answers are plain JSON."""

from pathlib import Path
from typing import Any, cast

from analytics import pipeline
from analytics.errors import InputError
from analytics.export.offers import EXPORTS
from analytics.export.settings import FigureSettings, FileFormat
from analytics.figures.catalogue import chart_in
from analytics.figures.stored import Views
from analytics.journal import Journal, ProgressListener
from analytics.preview import preview_of, preview_of_refusal, try_choices
from analytics.read.inputs import InputFile, Inputs
from analytics.recipe import parse_recipe
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import Read
from analytics.report.files import write_files
from analytics.sections.page import write_views
from analytics.warm_up import compile_once, load_kernels
from jobs.disk import flush_to_disk, size_of
from jobs.layout import VIEWS
from jobs.worker.parsed import keep_reading, kept_reading

type Files = dict[str, list[list[str]]]


def warm_up() -> None:
    """Load the kernels now, so that no job waits for them."""
    compile_once(Journal())
    load_kernels(Journal())


def analyse(
    on_progress: ProgressListener, *, files: Files, parsed: str, recipe: dict[str, Any], folder: str, seconds: float
) -> Any:
    out = Path(folder)
    analysis = pipeline.run(
        _inputs(files), parse_recipe(recipe), Journal(on_progress), genes=kept_reading(Path(parsed)), seconds=seconds
    )
    write_files(analysis, out)
    sizes = {file.name: file.stat().st_size for file in out.iterdir()}
    write_views(analysis, out / VIEWS)
    flush_to_disk(out)
    return {"files": sizes, "recipe_in_words": analysis.in_words, "size": size_of(out)}


def preview(on_progress: ProgressListener, *, files: Files, parsed: str, read: dict[str, Any], trial: Any) -> Any:
    inputs, options = _inputs(files), Read(**read)
    if not (genes := kept_reading(Path(parsed))):
        try:
            genes = pipeline.read_genes(inputs, options)
        except InputError as error:
            return preview_of_refusal(inputs, error)
        keep_reading(genes, Path(parsed))
    reading = pipeline.read_all(inputs, options, genes)
    return try_choices(reading, inputs, Normalize(**trial.get("normalize", {}))) if trial else preview_of(reading)


def export(on_progress: ProgressListener, *, name: str, result: str, target: str, **options: Any) -> None:
    """matplotlib is loaded only here, so that no job or preview waits for it."""
    views = Views(Path(result) / VIEWS)
    if name in EXPORTS:
        from analytics.export.products import make

        make(name, Path(result), views, Path(target))
        return

    from analytics.export.drawing import drawn

    figure, file_format = name.split(".")
    chart = chart_in(views, figure, options["choices"])
    assert chart
    Path(target).write_bytes(drawn(chart, cast(FileFormat, file_format), FigureSettings(**options["settings"])))


def _inputs(files: Files) -> Inputs:
    by_role = {role: [InputFile(name, Path(path)) for name, path in named] for role, named in files.items()}
    return Inputs([*by_role.pop("table")], **{role: side_files[0] for role, side_files in by_role.items()})
