from typing import Any, Literal, Self

from pydantic import Field, model_validator

from analytics.recipe.base import Options, option
from analytics.recipe.cluster import Cluster
from analytics.recipe.compare import Compare
from analytics.recipe.evaluate import Evaluate
from analytics.recipe.explain import Influence, Markers, OnRequest, Stability, Study
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import Read, noun_for
from analytics.recipe.reduce import Reduction
from analytics.recipe.select import Select

# Stored with every job. Raise it, with a migration, when a stored recipe would change its meaning.
FORMAT_VERSION = 1
RECOMMENDED_METHOD = "hierarchical"
STUDIES = ("stability", "influence", "markers", "compare", "evaluate")


class Recipe(Options):
    """Everything that is done to a table. The empty recipe reads it and changes nothing."""

    preset: Literal["none", "recommended"] | None = option(
        None, "Preset", "Starts from the recipe for the table's kind, which the other keys override."
    )
    read: Read = Field(default_factory=Read)
    normalize: Normalize = Field(default_factory=Normalize)
    select: Select = Field(default_factory=Select)
    objects: Literal["genes", "samples"] = option(
        "genes", "What to group", "What is clustered and drawn.", labels={"genes": "Genes", "samples": "Samples"}
    )
    label: str | None = option(
        None,
        "Known classes",
        "An annotation to colour by, and to compare the clusters with.",
        empty="None",
        names_of="object_column",
    )
    seed: int = option(0, "Random seed", "The same seed gives the same result.", ge=0, lt=2**32, advanced=True)
    cluster: Cluster | None = None
    reduce: list[Reduction] = []
    stability: OnRequest[Stability] = None
    influence: OnRequest[Influence] = None
    markers: OnRequest[Markers] = None
    compare: Compare | None = None
    evaluate: Evaluate | None = None

    @model_validator(mode="before")
    @classmethod
    def _preset_names_the_method(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("preset") == "recommended" and isinstance(given.get("cluster"), dict):
            return given | {"cluster": {"method": RECOMMENDED_METHOD} | given["cluster"]}
        return given

    @model_validator(mode="after")
    def _each_reduction_once(self) -> Self:
        methods = [reduction.method for reduction in self.reduce]
        if repeated := [method for method in methods if methods.count(method) > 1]:
            raise ValueError(f"The list of reductions (reduce) holds {repeated[0]} twice. Keep one.")
        return self

    @property
    def studies(self) -> dict[str, Study]:
        return {name: options for name in STUDIES if (options := getattr(self, name)) is not None}

    def as_given(self) -> dict[str, Any]:
        """Only the keys that were set: under a preset, leaving a key out differs from giving its default."""
        return self.model_dump(mode="json", exclude_unset=True)

    def in_words(self, *, cells: bool = False) -> str:
        steps = [", ".join(self.normalize.in_words())]
        if selection := self.select.in_words():
            steps.append(f"genes kept: {', '.join(selection)}")
        if self.cluster:
            space = f" on {self.cluster.components} principal components" if self.cluster.components else ""
            steps.append(f"{noun_for(self.objects, self.read.kind, cells=cells)} by {self.cluster.in_words()}{space}")
        every = [reduction for reduction in self.reduce if reduction.method == "all"]
        steps.append(", ".join(reduction.in_words() for reduction in every or self.reduce))
        steps.append(", ".join(study.in_words() for study in self.studies.values()))
        words = "; ".join(filter(None, steps))
        if self.read.kind == "measurements":
            words = words.replace("genes scaled", "features scaled").replace("genes kept", "features kept")
        if self.preset == "recommended":
            return f"The recommended recipe, with {words}" if words else "The recommended recipe"
        return words[:1].upper() + words[1:] if words else "Values as read"
