"""The options of the studies that judge and explain clusters. Each is off until the recipe names it."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict

from analytics.phrases import counted, quoted
from analytics.recipe import citations as cited
from analytics.recipe.base import Options, option


class Study(Options):
    # Full references, for the end of its sentence in the methods paragraph.
    citations: ClassVar[tuple[str, ...]] = ()
    # Whether it may be dropped with a note. The summary then lacks the study's name.
    can_be_skipped: ClassVar[bool] = False

    @abstractmethod
    def methods_sentence(self) -> str: ...

    def in_words(self) -> str:
        return str(self.model_config["title"]).lower()


AnyStudy = TypeVar("AnyStudy", bound=Study)


def _true_or_false(given: Any) -> Any:
    return ({} if given else None) if isinstance(given, bool) else given


# `true` asks for a study with its defaults.
OnRequest = Annotated[AnyStudy | None, BeforeValidator(_true_or_false)]


class Stability(Study):
    """Clusters resampled objects again, to see which clusters come back."""

    model_config = ConfigDict(title="Stability")
    citations = (cited.STABILITY,)
    can_be_skipped = True

    rounds: int = option(50, "Rounds", "How many times to resample.", ge=1, le=1000)

    def methods_sentence(self) -> str:
        return (
            "Each cluster's stability was measured as its mean Jaccard index with the most similar cluster in "
            f"{counted(self.rounds, 'bootstrap resample')}."
        )


class Influence(Study):
    """Clusters again without each attribute in turn, to see which ones shape the result."""

    model_config = ConfigDict(title="Influence")
    citations = (cited.ADJUSTED_RAND,)
    can_be_skipped = True

    by: str | None = option(
        None,
        "Leave out by",
        "Leaves out a whole group at a time, such as the replicates of a tissue.",
        empty="One at a time",
        names_of="attribute_column",
    )

    def methods_sentence(self) -> str:
        unit = "each variable" if self.by is None else f"each group of {quoted(self.by)}"
        return (
            f"The clustering was repeated without {unit} in turn, and with added noise as a baseline, and each result "
            "was compared with the full one by the adjusted Rand index."
        )


class Markers(Study):
    """Fits a decision tree to each cluster, or to each known class if nothing is clustered."""

    model_config = ConfigDict(title="Markers")
    citations = (cited.DECISION_TREES,)
    can_be_skipped = True

    criterion: Literal["gini", "entropy"] = option(
        "gini", "Criterion", "How a split is judged.", labels={"gini": "Gini", "entropy": "Entropy"}
    )
    max_depth: int = option(3, "Depth", "The most conditions in one rule.", ge=1, le=20)
    of: Literal["clusters", "classes"] = option(
        "clusters",
        "Describe",
        "The known classes can be described beside a clustering too.",
        labels={"clusters": "The clusters", "classes": "The known classes"},
    )

    def methods_sentence(self) -> str:
        group = "known class" if self.of == "classes" else "cluster"
        criterion = "Gini impurity" if self.criterion == "gini" else "entropy"
        return (
            f"Markers were found by fitting a decision tree to each {group} against the rest, with balanced weights, "
            f"splits by {criterion} and a depth of at most {self.max_depth}."
        )
