"""Previews are files in their table's cache. So are trials, which try choices on the table before its job does."""

from typing import Any

from analytics.recipe import Recipe
from jobs.slots import Slot, cache_key
from jobs.sources import Source

type Trial = dict[str, Any]


def preview_slot(source: Source, trial: Trial | None = None) -> Slot:
    return Slot(source.cache, cache_key(source.key, trial) if trial else source.key)


def stored_preview(source: Source, trial: Trial | None = None) -> dict[str, Any] | None:
    return preview_slot(source, trial).answer()


def trial_of(source: Source, recipe: Recipe) -> Trial:
    """What only the table can accept or refuse, and is quick to try. It is empty if there is nothing to try."""
    normalize = recipe.normalize
    trial: Trial = {}
    if normalize.remove_batch or normalize.average_by:
        trial["normalize"] = normalize.model_dump(include={"log2", "remove_batch", "keep_effect", "average_by"})
    if gene_sets := source.datasets.get("gene_sets"):
        trial["gene_sets"] = gene_sets.pk
    return trial
