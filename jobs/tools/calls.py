"""What the child process does for a scoring. Like the child, it knows no Django."""

from pathlib import Path
from typing import Any

from analytics.evaluate.measures import ClassMeasures
from analytics.evaluate.scoring import scored
from analytics.figures.blocks import Section
from analytics.figures.catalogue import keep_sections
from analytics.figures.stored import Views
from analytics.journal import ProgressListener
from analytics.read.inputs import InputFile
from analytics.sections.measures import class_blocks, number_blocks


def score(on_progress: ProgressListener, *, name: str, options: dict[str, Any], table: str, views: str) -> Any:
    scoring = scored(InputFile(name, Path(table)) if name else None, options)
    found = scoring.measures
    blocks = class_blocks(found) if isinstance(found, ClassMeasures) else number_blocks(found, held_out=False)
    keep_sections(Views(Path(views)), [Section("measures", "Measures", blocks)])
    return scoring.summary()
