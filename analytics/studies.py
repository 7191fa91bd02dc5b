"""The steps that follow the clustering and the maps.

A study's module has `check(analysis)`, which refuses what cannot work before anything slow has run, and
`study(analysis)`, which gives a Finding, or None with a note.
"""

from importlib import import_module
from typing import NamedTuple

from analytics.analysis import Analysis


class Step(NamedTuple):
    module: str
    label: str
    # Its share of the progress bar, where the clustering has 3.
    weight: float


STEPS = {
    "compare": Step("analytics.compare.groups", "Comparing the groups", 0.5),
    "evaluate": Step("analytics.evaluate.study", "Evaluating the predictor", 6),
    "stability": Step("analytics.explain.stability", "Resampling the clusters", 8),
    "influence": Step("analytics.explain.influence", "Clustering without each attribute", 8),
    "markers": Step("analytics.explain.markers", "Finding markers", 1),
    "enrichment": Step("analytics.explain.enrichment", "Testing the gene sets", 0.5),
}


def wanted_studies(analysis: Analysis) -> dict[str, Step]:
    names = [*analysis.recipe.studies, *["enrichment"] * (analysis.inputs.gene_sets is not None)]
    wanted = {name: step for name, step in STEPS.items() if name in names}
    for step in wanted.values():
        import_module(step.module).check(analysis)
    return wanted


def run_study(analysis: Analysis, name: str, *, until: float) -> None:
    step = STEPS[name]
    with analysis.journal.stage(name, step.label, until=until):
        if finding := import_module(step.module).study(analysis):
            analysis.findings[name] = finding
