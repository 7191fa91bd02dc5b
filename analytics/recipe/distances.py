"""What a recipe may do with a matrix of distances, which has no values to normalize and no coordinates."""

from analytics.errors import InputError
from analytics.recipe.cluster import Hierarchical
from analytics.recipe.model import Recipe
from analytics.recipe.read import Kind


def fitted_to_distances(recipe: Recipe, kind: Kind) -> Recipe:
    cluster = recipe.cluster
    if kind != "distances":
        if cluster and cluster.metric == "given":
            raise InputError(
                'The distance "given" (cluster.distance) is for a distance matrix. Choose another, or say that the '
                "table is one (read.kind)."
            )
        return recipe
    if recipe.normalize.in_words() or recipe.select.in_words():
        raise InputError("A distance matrix is used as it is. Remove the steps under normalize and select.")
    if recipe.reduce:
        raise InputError(
            "PCA needs values, and the table is a distance matrix. Remove it from the reductions (reduce)."
        )
    if cluster is None:
        return recipe
    if not isinstance(cluster, Hierarchical) or cluster.components or cluster.linkage in ("median", "centroid"):
        raise InputError(
            "A distance matrix has no coordinates. Cluster it with the hierarchical method (cluster.method), with no "
            "principal components and any linkage but median or centroid."
        )
    if cluster.distance not in ("euclidean", "given"):
        raise InputError('The table already holds the distances. Set the distance (cluster.distance) to "given".')
    return recipe.model_copy(update={"objects": "samples", "cluster": cluster.model_copy(update={"distance": "given"})})
