"""One class per clustering method. Its `method` names the module in `analytics.cluster` that does the work."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from analytics.phrases import counted
from analytics.recipe import citations as cited
from analytics.recipe.base import Options, option

Distance = Literal["euclidean", "pearson", "spearman", "cosine", "manhattan", "given"]
Linkage = Literal["ward.d2", "ward.d", "single", "complete", "average", "mcquitty", "median", "centroid"]

DISTANCES = {
    "euclidean": "Euclidean",
    "pearson": "Pearson (1 − r)",
    "spearman": "Spearman (1 − ρ)",
    "cosine": "Cosine",
    "manhattan": "Manhattan",
    "given": "Given by a distance matrix",
}
LINKAGES = {
    "ward.d2": "Ward (ward.D2)",
    "ward.d": "Ward, unsquared (ward.D)",
    "single": "Single",
    "complete": "Complete",
    "average": "Average",
    "mcquitty": "McQuitty",
    "median": "Median",
    "centroid": "Centroid",
}

DISTANCES_IN_METHODS = {
    "euclidean": "Euclidean distances",
    "pearson": "Pearson correlation distances (1 − r)",
    "spearman": "Spearman correlation distances (1 − ρ)",
    "cosine": "cosine distances",
    "manhattan": "Manhattan distances",
    "given": "the given distances",
}
LINKAGES_IN_METHODS = {
    "ward.d2": "Ward's linkage (ward.D2)",
    "ward.d": "Ward's linkage without squaring (ward.D)",
    "mcquitty": "McQuitty's linkage",
}


class ClusterOptions(Options):
    method: str
    components: int | None = option(
        None,
        "Principal components",
        "Clusters on this many, which removes noise from wide data.",
        empty="Not used",
        ge=1,
        advanced=True,
    )

    @property
    def metric(self) -> Distance:
        """The distance that the method works in, and that its silhouettes are measured in."""
        return "euclidean"

    def settled(self, k: int, facts: Mapping[str, float]) -> Self:
        """With nothing left to choose, given the number of clusters and the facts of a run on all objects."""
        return self


class WithK(ClusterOptions):
    """A method that makes exactly k clusters. It gets the automatic choice of k with no more work."""

    k: Annotated[int, Field(ge=1)] | Literal["auto"] = option(
        8, "Number of clusters", "How many groups to make (k), or auto to choose it from the data."
    )

    @property
    def count(self) -> int:
        """k as the methods take it, once "auto" has been settled."""
        assert self.k != "auto"
        return self.k

    def with_k(self, k: int) -> Self:
        return self.model_copy(update={"k": k})

    def settled(self, k: int, facts: Mapping[str, float]) -> Self:
        return self.with_k(k)

    def _k_in_words(self) -> str:
        return "an automatic number of clusters" if self.k == "auto" else counted(self.k, "cluster")


class Hierarchical(WithK):
    """Builds a tree of all objects, then cuts it into k clusters."""

    model_config = ConfigDict(title="Hierarchical")

    method: Literal["hierarchical"]
    linkage: Linkage = option(
        "ward.d2", "Linkage", "How the distance between two clusters is measured.", labels=LINKAGES
    )
    distance: Distance = option(
        "euclidean", "Distance", "Correlations compare shapes and ignore levels.", labels=DISTANCES
    )

    @model_validator(mode="after")
    def _centres_are_euclidean(self) -> Self:
        if self.linkage in ("median", "centroid") and self.distance != "euclidean":
            raise ValueError(
                f"The {self.linkage} linkage measures between cluster centres, which only the Euclidean distance has. "
                "Set the distance (cluster.distance) to euclidean, or choose another linkage (cluster.linkage)."
            )
        return self

    @property
    def metric(self) -> Distance:
        return self.distance

    def in_words(self) -> str:
        distance = DISTANCES[self.distance].split()[0]
        return f"hierarchical clustering ({self.linkage}, {distance}) into {self._k_in_words()}"

    def methods_phrase(self) -> str:
        linkage = LINKAGES_IN_METHODS.get(self.linkage, f"{self.linkage} linkage")
        return f"agglomerative hierarchical clustering with {linkage} on {DISTANCES_IN_METHODS[self.distance]}"

    @property
    def citations(self) -> tuple[str, ...]:
        return (cited.WARD if self.linkage.startswith("ward") else cited.HIERARCHICAL,)


class KMeans(WithK):
    """Finds k compact clusters around their means."""

    model_config = ConfigDict(title="K-Means")
    citations: ClassVar[tuple[str, ...]] = (cited.LLOYD, cited.KMEANS_STARTS)

    method: Literal["kmeans"]
    max_iter: int = option(300, "Maximum iterations", "Each start stops after this many rounds.", ge=1, le=100_000)
    restarts: int = option(10, "Restarts", "The best of this many random starts is kept.", ge=1, le=10_000)

    def in_words(self) -> str:
        return f"K-Means into {self._k_in_words()}"

    def methods_phrase(self) -> str:
        starts = counted(self.restarts, "k-means++ start")
        return f"k-means, keeping the best of {starts} of at most {counted(self.max_iter, 'iteration')}"


class MeanShift(ClusterOptions):
    """Finds the dense regions, and with them the number of clusters."""

    model_config = ConfigDict(title="Mean Shift")
    citations: ClassVar[tuple[str, ...]] = (cited.MEAN_SHIFT,)

    method: Literal["meanshift"]
    bandwidth: Annotated[float, Field(gt=0)] | Literal["auto"] = option(
        "auto", "Bandwidth", "The radius of a neighbourhood, or auto. A smaller one gives more clusters."
    )
    quantile: float | None = option(
        None,
        "Bandwidth by quantile",
        "The share of all objects in a typical neighbourhood.",
        empty="Not used",
        gt=0,
        le=1,
    )
    cluster_all: bool = option(True, "Cluster all objects", "Otherwise those far from every centre stay unassigned.")
    bin_seeding: bool = option(False, "Binned seeds", "Starts from a coarse grid, not from every object.")

    @model_validator(mode="after")
    def _one_bandwidth(self) -> Self:
        if self.quantile is not None and self.bandwidth != "auto":
            raise ValueError(
                "Give a bandwidth (cluster.bandwidth) or a quantile to find it from (cluster.quantile), not both."
            )
        return self

    def settled(self, k: int, facts: Mapping[str, float]) -> Self:
        return self.model_copy(update={"bandwidth": facts["bandwidth"], "quantile": None})

    def in_words(self) -> str:
        if self.quantile is not None:
            return f"Mean Shift (bandwidth at quantile {self.quantile:g})"
        return (
            "Mean Shift (automatic bandwidth)"
            if self.bandwidth == "auto"
            else f"Mean Shift (bandwidth {self.bandwidth:g})"
        )

    def methods_phrase(self) -> str:
        seeds = " and binned seeds" * self.bin_seeding
        rest = "" if self.cluster_all else ", leaving unassigned those beyond one bandwidth of every mode"
        return f"mean shift with a flat kernel{seeds}{rest}"


Cluster = Annotated[Hierarchical | KMeans | MeanShift, Field(discriminator="method")]
