"""What the child process can be asked to do. Arguments and answers are plain JSON."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

import analytics.cluster
from analytics import pipeline
from analytics.figures.views import views_of
from analytics.journal import Journal, ProgressListener
from analytics.read.inputs import InputFile, Inputs
from analytics.recipe import parse_recipe
from jobs.disk import flush_to_disk
from jobs.layout import VIEWS


def warm_up() -> None:
    """Load the clustering methods now, so that no job waits for their imports."""
    for module in pkgutil.iter_modules(analytics.cluster.__path__, "analytics.cluster."):
        import_module(module.name)


def analyse(on_progress: ProgressListener, *, tables: list[list[str]], recipe: dict[str, Any], folder: str) -> Any:
    inputs = Inputs([InputFile(name, Path(path)) for name, path in tables])
    out = Path(folder)
    analysis = pipeline.run(inputs, parse_recipe(recipe), out, Journal(on_progress))
    files = {file.name: file.stat().st_size for file in out.iterdir()}
    (out / VIEWS).mkdir()
    for name, view in views_of(analysis).items():
        (out / VIEWS / f"{name}.json").write_text(json.dumps(view, separators=(",", ":"), allow_nan=False))
    flush_to_disk(out)
    return {"files": files, "recipe_in_words": analysis.recipe.in_words()}
