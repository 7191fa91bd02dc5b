"""What a recipe may do with a matrix of distances, which has no values to normalize and no coordinates."""

from analytics.errors import InputError
from analytics.recipe.cluster import Hierarchical
from analytics.recipe.model import Recipe
from analytics.recipe.read import Kind
from analytics.recipe.reduce import Reduction


def fitted_to_distances(recipe: Recipe, kind: Kind) -> Recipe:
    cluster = recipe.cluster
    if kind != "distances":
        if any(method.metric == "given" for method in [*recipe.reduce, *filter(None, [cluster])]):
            raise InputError(
                'The distance "given" is for a distance matrix. Choose another, or say that the '
                "table is one (read.kind)."
            )
        return recipe
    if recipe.normalize.in_words() or recipe.select.in_words():
        raise InputError("A distance matrix is used as it is. Remove the steps under normalize and select.")
    recipe = recipe.model_copy(update={"objects": "samples", "reduce": list(map(_on_given, recipe.reduce))})
    if cluster is None:
        return recipe
    if not isinstance(cluster, Hierarchical) or cluster.components or cluster.linkage in ("median", "centroid"):
        raise InputError(
            "A distance matrix has no coordinates. Cluster it with the hierarchical method (cluster.method), with no "
            "principal components and any linkage but median or centroid."
        )
    if cluster.distance not in ("euclidean", "given"):
        raise InputError('The table already holds the distances. Set the distance (cluster.distance) to "given".')
    return recipe.model_copy(update={"cluster": cluster.model_copy(update={"distance": "given"})})


def _on_given(reduction: Reduction) -> Reduction:
    if not reduction.takes_distances or getattr(reduction, "components", None):
        raise InputError(
            "A distance matrix can be mapped only by the three kinds of MDS, with no principal components. Change "
            f"{reduction.model_config['title']} among the reductions (reduce)."
        )
    if reduction.metric not in ("euclidean", "given"):
        raise InputError('The table already holds the distances. Set the distance (reduce.distance) to "given".')
    return reduction.model_copy(update={"distance": "given"}) if hasattr(reduction, "distance") else reduction
