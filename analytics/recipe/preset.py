"""The recommended recipe for each kind of table."""

from dataclasses import dataclass
from typing import Any

from analytics.recipe.model import RECOMMENDED_METHOD, Recipe
from analytics.recipe.parse import parse_recipe
from analytics.recipe.read import Kind

MOST_VARIABLE_FOR_SAMPLES = 2000


@dataclass(frozen=True)
class TableFacts:
    """The little that a recommendation depends on. The defaults stand for a table that has not been read yet."""

    kind: Kind = "counts"
    genes: int = 20_000
    samples: int = 100


def with_preset_applied(recipe: Recipe, facts: TableFacts) -> Recipe:
    if recipe.preset != "recommended":
        return recipe
    given = recipe.as_given()
    merged = recommended(facts, given)
    for key, value in given.items():
        start = merged.get(key)
        same_section = (
            isinstance(start, dict) and isinstance(value, dict) and start.get("method") == value.get("method")
        )
        merged[key] = start | value if same_section else value
    return parse_recipe(merged | {"preset": None})


def recommended(facts: TableFacts, given: dict[str, Any]) -> dict[str, Any]:
    """The recipe for this table, fitted around the choices in `given` but without them."""
    objects = given.get("objects", "genes")
    normalize, select = _preparation(facts)
    if given.get("normalize", {}).get("unit") == "tpm":
        normalize.pop("depth", None)
    if given.get("select", {}).get("min_value") is not None:
        select.pop("min_reads", None)
    recipe = {"normalize": normalize, "select": select, "objects": objects}
    if given.get("cluster", "recommended") is None or min(facts.genes, facts.samples) < 2:
        # Scaling serves the clustering; someone who only normalizes wants the levels kept.
        return recipe
    if objects == "samples":
        select["top_variable"] = MOST_VARIABLE_FOR_SAMPLES
    normalize["scale_genes"] = "center" if objects == "samples" else "zscore"
    count = facts.samples if objects == "samples" else facts.genes
    cluster = {"method": RECOMMENDED_METHOD, "k": _starting_k(count)}
    return recipe | {"cluster": cluster, "reduce": [{"method": "pca"}]}


def _preparation(facts: TableFacts) -> tuple[dict[str, Any], dict[str, Any]]:
    match facts.kind:
        case "counts":
            normalize = {"depth": "tmm", "unit": "cpm", "log2": True}
            return normalize, {"min_reads": 10, "min_samples": min(2, facts.samples)}
        case "abundance":
            return {"log2": True}, {"min_value": 1}
    return {}, {}


def _starting_k(objects: int) -> int:
    """Eight clusters, or fewer where that would leave them under about three members each."""
    return min(8, max(2, objects // 3))
