"""The recommended recipe for each kind of table."""

from dataclasses import dataclass, field
from typing import Any

from analytics.read.vocabulary import DONOR, SPECIMEN, TECHNICAL
from analytics.recipe.distances import fitted_to_distances
from analytics.recipe.model import RECOMMENDED_METHOD, Recipe
from analytics.recipe.parse import parse_recipe
from analytics.recipe.read import Kind

type Keys = dict[str, Any]

MOST_VARIABLE_FOR_SAMPLES = 2000
COMPONENTS_FOR_CELLS = 30
# Below about this, an array's intensities are background.
INTENSITY_FLOOR = 20


@dataclass(frozen=True)
class TableFacts:
    """The little that a recommendation depends on. The defaults stand for a table that has not been read yet."""

    kind: Kind = "counts"
    genes: int = 20_000
    samples: int = 100
    # The samples are cells, whether or not their values are still counts.
    cells: bool = False
    # The size of the smallest group, for each sample-sheet column that puts every sample in a group of two or more.
    smallest_groups: dict[str, int] = field(default_factory=dict)
    # The annotations that the genes have and the samples have not, case-folded.
    gene_columns: list[str] = field(default_factory=list)
    # For each column that might be a batch, those that are not confounded with it.
    separable: dict[str, list[str]] = field(default_factory=dict)

    @property
    def only_grouping(self) -> str | None:
        """Batches and the numbers of replicates are nobody's classes."""
        names = [name for name in self.smallest_groups if name not in TECHNICAL]
        return names[0] if len(names) == 1 else None

    def described_by(self, column: str) -> str:
        """The objects that a predictor of this column is about."""
        return "genes" if column.casefold() in self.gene_columns else "samples"


def fitted_to(recipe: Recipe, facts: TableFacts) -> Recipe:
    """The recipe that will run on this table, with its preset filled in."""
    if recipe.compare and recipe.compare.block is None and (batch := recipe.normalize.remove_batch) is not None:
        given = recipe.as_given()
        recipe = parse_recipe(given | {"compare": given["compare"] | {"block": batch}})
    return fitted_to_distances(_over_preset(recipe, facts) if recipe.preset == "recommended" else recipe, facts.kind)


def _over_preset(recipe: Recipe, facts: TableFacts) -> Recipe:
    given = recipe.as_given()
    merged = recommended(facts, given)
    if "reduce" in given and (components := merged.get("cluster", {}).get("components")):
        given["reduce"] = [
            ({"components": components} if hasattr(reduction, "components") else {}) | keys
            for reduction, keys in zip(recipe.reduce, given["reduce"], strict=True)
        ]
    if recipe.evaluate:
        given["evaluate"].setdefault("find_group", True)
    for key, value in given.items():
        start = merged.get(key)
        if isinstance(start, dict) and isinstance(value, dict):
            same_method = start.get("method") == value.get("method")
            value = {name: start[name] for name in start if same_method or name == "components"} | value
        merged[key] = value
    return parse_recipe(merged | {"preset": None})


def recommended(facts: TableFacts, given: Keys) -> Keys:
    """The recipe for this table, fitted around the choices in `given` but without them."""
    if facts.kind == "distances":
        cluster = {"method": RECOMMENDED_METHOD, "k": starting_k(facts.samples), "distance": "given"}
        reduce = [{"method": "pcoa", "distance": "given"}]
        return {"objects": "samples", "cluster": cluster | {"linkage": "average"}, "reduce": reduce}
    of_cells = facts.cells or facts.kind == "single_cell"
    usual = "samples" if of_cells or facts.kind == "measurements" else "genes"
    objects = given.get("objects", facts.described_by(given["evaluate"]["target"]) if given.get("evaluate") else usual)
    normalize, select = _preparation(facts, given)
    recipe = {"normalize": normalize, "select": select, "objects": objects}
    if objects == "samples":
        recipe["label"] = _known_classes(facts, given)
    if protected := _groups_to_protect(facts, given, objects):
        normalize["keep_effect"] = protected
    if given.get("cluster", "recommended") is None or min(facts.genes, facts.samples) < 2:
        # Scaling serves the clustering; someone who only normalizes wants the levels kept.
        return recipe
    if facts.kind != "measurements":
        # A z-score of two samples says only which is higher.
        normalize["scale_genes"] = "zscore" if objects == "genes" and facts.samples > 2 else "center"
        if objects == "samples":
            select["top_variable"] = MOST_VARIABLE_FOR_SAMPLES
    cluster = {"method": RECOMMENDED_METHOD, "k": starting_k(facts.genes if objects == "genes" else facts.samples)}
    maps: list[Keys] = [{"method": "pca"}]
    if of_cells and objects == "samples":
        cluster["components"] = COMPONENTS_FOR_CELLS
        maps += [{"method": "tsne", "components": COMPONENTS_FOR_CELLS}] if facts.samples > 3 else []
    return recipe | {"cluster": cluster, "reduce": maps}


def _known_classes(facts: TableFacts, given: Keys) -> str | None:
    """The grouping that is predicted or compared, else the only one there is. Averaging may do away with any."""
    normalize = given.get("normalize", {})
    named = [(given.get("evaluate") or {}).get("target"), (given.get("compare") or {}).get("by"), facts.only_grouping]
    found = (column for column in named if column in facts.smallest_groups and column != normalize.get("remove_batch"))
    return None if normalize.get("average_by") else next(found, None)


def _groups_to_protect(facts: TableFacts, given: Keys, objects: str) -> str | None:
    """From batch removal. Never the classes of samples that are grouped: in noise too, those would then lie apart."""
    normalize = given.get("normalize", {})
    if (batch := normalize.get("remove_batch")) is None:
        return None
    averaged = normalize.get("average_by") or ""
    # A donor's technical replicates usually share their batch, and so cannot be protected.
    named = [] if any(averaged in names for names in (DONOR, SPECIMEN, TECHNICAL)) else [averaged]
    named += [given["compare"]["by"]] if given.get("compare") and objects == "genes" else []
    return next((it for it in named if it in facts.smallest_groups and it in facts.separable.get(batch, [])), None)


def _preparation(facts: TableFacts, given: Keys) -> tuple[Keys, Keys]:
    match facts.kind:
        case "counts":
            depth = "none" if given.get("normalize", {}).get("unit") == "tpm" else "tmm"
            reads = 10 if given.get("select", {}).get("min_value") is None else None
            select = {"min_reads": reads, "min_samples": _smallest_group(facts, given)}
            return {"depth": depth, "unit": "cpm", "log2": True}, select
        case "abundance":
            return {"log2": True}, {"min_value": 1}
        case "intensities":
            return {"floor": INTENSITY_FLOOR, "log2": True, "quantile": True}, {}
        case "single_cell":
            return {"unit": "cp10k", "log2": True}, {}
        case "measurements":
            return {"scale_genes": "standardize"}, {}
    return {}, {}


def _smallest_group(facts: TableFacts, given: Keys) -> int:
    """Of the grouping that the recipe names, else of the finest one, so that no group's own genes are filtered out."""
    normalize, sizes = given.get("normalize", {}), facts.smallest_groups
    named = [
        (given.get("compare") or {}).get("by"),
        given.get("label"),
        normalize.get("keep_effect"),
        normalize.get("average_by"),
    ]
    chosen = [sizes.get(column, 1) for column in named if column and (column in sizes or column != given.get("label"))]
    return min(chosen or sizes.values(), default=min(2, facts.samples))


def starting_k(objects: int) -> int:
    """Eight clusters, or fewer where that would leave them under about three members each."""
    return min(8, max(2, objects // 3))
