"""The options of the studies that judge and explain clusters. Each is off until the recipe names it."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, ConfigDict

from analytics.recipe.base import Options, option


class Study(Options):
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

    rounds: int = option(50, "Rounds", "How many times to resample.", ge=1, le=1000)


class Influence(Study):
    """Clusters again without each attribute in turn, to see which ones shape the result."""

    model_config = ConfigDict(title="Influence")

    by: str | None = option(
        None,
        "Leave out by",
        "Leaves out a whole group at a time, such as the replicates of a tissue.",
        empty="One at a time",
        names_of="attribute_column",
    )


class Markers(Study):
    """Fits a decision tree to each cluster, or to each known class if nothing is clustered."""

    model_config = ConfigDict(title="Markers")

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
