"""One class per reduction. Its `method` names the module in `analytics.reduce` that does the work."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import ConfigDict, Field

from analytics.phrases import counted
from analytics.recipe import citations as cited
from analytics.recipe.base import Options, option
from analytics.recipe.cluster import DISTANCES, DISTANCES_IN_METHODS, Distance

ONLY_NEIGHBOURS = "Trust which {objects} lie together, but not the sizes of the groups or the gaps between them."


def two_or_three() -> Any:
    return option(2, "Dimensions", "Two or three.", ge=2, le=3)


def a_distance() -> Any:
    return option("euclidean", "Distance", "How two objects are compared.", labels=DISTANCES)


def first_components() -> Any:
    help_text = "Starts from this many, which removes noise from wide data."
    return option(None, "Principal components", help_text, empty="Not used", ge=1, advanced=True)


class ReduceOptions(Options):
    # Whether it can work on a matrix of distances, with no values behind it.
    takes_distances: ClassVar[bool] = False
    fewest_objects: ClassVar[int] = 4
    citations: ClassVar[tuple[str, ...]] = ()
    # For the page: the sentence above the map, how its axes' titles start, and whether both have the same scale.
    how_to_read: ClassVar[str] = "Distances on the map are as close as they can be to those between the {objects}."
    axis_name: ClassVar[str] = "Axis "
    is_to_scale: ClassVar[bool] = True

    @property
    def metric(self) -> Distance:
        return getattr(self, "distance", "euclidean")

    @classmethod
    def title(cls) -> str:
        return str(cls.model_config["title"])

    def in_words(self) -> str:
        return self.title()


class Pca(ReduceOptions):
    """Shows the directions in which the objects vary most."""

    model_config = ConfigDict(title="PCA")
    citations = (cited.PCA,)
    fewest_objects = 2
    how_to_read = (
        "Each point is one of the {objects}, on the directions in which they vary most. Close points are alike."
    )
    axis_name, is_to_scale = "PC", False

    method: Literal["pca"]
    dimensions: int = option(2, "Dimensions", "How many principal components to keep.", ge=1)
    standardize: bool = option(False, "On correlations", "Gives every attribute the same variance first.")
    solver: Literal["auto", "full", "arpack", "randomized"] = option(
        "auto",
        "Solver",
        "All are exact but the randomized one.",
        labels={"auto": "Automatic", "full": "Full SVD", "arpack": "ARPACK", "randomized": "Randomized"},
        advanced=True,
    )

    def methods_phrase(self) -> str:
        matrix = "correlations" if self.standardize else "covariances"
        return f"principal component analysis of the {matrix}" + ", with a randomized solver" * (
            self.solver == "randomized"
        )


class Pcoa(ReduceOptions):
    """Principal coordinates: like PCA, for any distance."""

    model_config = ConfigDict(title="Classical MDS")
    citations = (cited.CLASSICAL_MDS,)
    how_to_read = (
        "The main directions in the distances between the {objects}. Far points differ; close ones may differ too."
    )
    fewest_objects = 2
    takes_distances = True

    method: Literal["pcoa"]
    dimensions: int = two_or_three()
    distance: Distance = a_distance()

    def methods_phrase(self) -> str:
        return f"classical multidimensional scaling of {DISTANCES_IN_METHODS[self.distance]}"


class Scaling(ReduceOptions):
    takes_distances = True

    dimensions: int = two_or_three()
    distance: Distance = a_distance()
    max_iter: int = option(300, "Maximum iterations", "It stops earlier once it settles.", ge=1, advanced=True)
    components: int | None = first_components()

    def _scaling_in_methods(self) -> str:
        distances = DISTANCES_IN_METHODS[self.distance]
        return f"multidimensional scaling of {distances}, with at most {counted(self.max_iter, 'SMACOF iteration')}"


class Mds(Scaling):
    """Keeps all distances as well as a map can."""

    model_config = ConfigDict(title="Metric MDS")
    citations = (cited.SMACOF,)

    method: Literal["mds"]

    def methods_phrase(self) -> str:
        return f"metric {self._scaling_in_methods()}"


class Nmds(Scaling):
    """Keeps only the order of the distances."""

    model_config = ConfigDict(title="Non-metric MDS")
    citations = (cited.NON_METRIC_MDS, cited.SMACOF)
    how_to_read = "Only the order of the distances counts: the nearer two {objects} lie, the more alike they are."

    method: Literal["nmds"]

    def methods_phrase(self) -> str:
        return f"non-metric {self._scaling_in_methods()}"


class Ca(ReduceOptions):
    """Puts genes and samples on one map, from the values before log2."""

    model_config = ConfigDict(title="Correspondence analysis")
    citations = (cited.CORRESPONDENCE,)
    fewest_objects = 2
    how_to_read = (
        "A gene is relatively high in the samples that lie in its direction from the origin, and the more so the "
        "farther out both lie. The distance between a gene and a sample means nothing."
    )

    method: Literal["ca"]
    dimensions: int = two_or_three()

    def methods_phrase(self) -> str:
        return "correspondence analysis of the values before any logarithm or scaling"


class Tsne(ReduceOptions):
    """Keeps close neighbours together, and pulls groups apart."""

    model_config = ConfigDict(title="t-SNE")
    citations = (cited.TSNE,)
    how_to_read, axis_name, is_to_scale = ONLY_NEIGHBOURS, "t-SNE ", False

    method: Literal["tsne"]
    dimensions: int = two_or_three()
    perplexity: float = option(30.0, "Perplexity", "About how many neighbours each object attends to.", ge=1)
    early_exaggeration: float = option(
        12.0, "Early exaggeration", "How hard neighbours attract at first.", ge=1, le=1000, advanced=True
    )
    learning_rate: Annotated[float, Field(gt=0, le=1e6)] | Literal["auto"] = option(
        "auto", "Learning rate", "The size of a step, or auto to suit the number of objects.", advanced=True
    )
    max_iter: int = option(750, "Iterations", "The first 250 are exaggerated.", ge=250, le=100_000, advanced=True)
    angle: float = option(0.5, "Angle", "Smaller is closer to exact, and slower.", ge=0, le=1, advanced=True)
    exact: bool = option(False, "Exact", "Uses every pair, with no approximation.", advanced=True)
    components: int | None = first_components()

    def methods_phrase(self) -> str:
        forces = "exact" if self.exact else f"Barnes–Hut angle {self.angle:g}"
        rate = "automatic learning rate" if self.learning_rate == "auto" else f"learning rate {self.learning_rate:g}"
        return (
            f"t-SNE (perplexity {self.perplexity:g}, early exaggeration {self.early_exaggeration:g}, {rate}, "
            f"{self.max_iter:,} iterations, {forces})"
        )


class Isomap(ReduceOptions):
    """Unrolls a curved shape, by measuring along it from neighbour to neighbour."""

    model_config = ConfigDict(title="Isomap")
    citations = (cited.ISOMAP,)
    how_to_read = "Distances on the map follow the shortest paths from neighbour to neighbour among the {objects}."

    method: Literal["isomap"]
    dimensions: int = two_or_three()
    neighbors: int = option(10, "Neighbours", "How many nearest objects each is joined to.", ge=1, le=1000)
    radius: float | None = option(None, "Radius", "Joins all within this distance instead.", empty="Not used", gt=0)
    components: int | None = first_components()

    def methods_phrase(self) -> str:
        reach = counted(self.neighbors, "neighbour") if self.radius is None else f"radius {self.radius:g}"
        return f"Isomap ({reach})"


class Umap(ReduceOptions):
    """Keeps neighbours together, with more of the overall layout than t-SNE."""

    model_config = ConfigDict(title="UMAP")
    citations = (cited.UMAP,)
    how_to_read, axis_name, is_to_scale = ONLY_NEIGHBOURS, "UMAP ", False

    method: Literal["umap"]
    dimensions: int = two_or_three()
    neighbors: int = option(15, "Neighbours", "More favour the overall layout over detail.", ge=2, le=1000)
    min_dist: float = option(0.1, "Minimum distance", "How tightly the points may pack.", ge=0, le=1)
    distance: Distance = a_distance()
    components: int | None = first_components()

    def methods_phrase(self) -> str:
        distances = DISTANCES_IN_METHODS[self.distance]
        return f"UMAP ({self.neighbors} neighbours, minimum distance {self.min_dist:g}) on {distances}"


class Every(ReduceOptions):
    """Runs every method that suits the data, and ranks them side by side."""

    model_config = ConfigDict(title="Compare all")
    takes_distances = True

    method: Literal["all"]
    dimensions: int = two_or_three()
    components: int | None = first_components()

    def in_words(self) -> str:
        return "every reduction that suits"

    def as_method(self, name: str, *, given: bool) -> Method:
        """That method with the options that all share, and otherwise its defaults."""
        shared = self.model_dump(exclude={"method"}) | ({"distance": "given"} if given else {})
        method = METHODS[name]
        return method.model_validate(
            {"method": name} | {key: shared[key] for key in shared if key in method.model_fields}
        )


Method = Pca | Pcoa | Mds | Nmds | Ca | Tsne | Isomap | Umap
Reduction = Annotated[Every | Method, Field(discriminator="method")]
METHODS: dict[str, type[Method]] = {get_args(it.model_fields["method"].annotation)[0]: it for it in get_args(Method)}
