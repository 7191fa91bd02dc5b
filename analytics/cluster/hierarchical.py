import fastcluster
import numpy as np
from scipy.spatial.distance import pdist, squareform

from analytics.cluster.clustering import Clustering, numbered_by_size, refuse_k_above
from analytics.cluster.tree import cut_tree
from analytics.distance import for_scipy
from analytics.journal import Journal
from analytics.recipe.cluster import Hierarchical
from analytics.table import Matrix

LIBRARY_NAMES = {"ward.d2": "ward", "ward.d": "ward", "mcquitty": "weighted"}


def cluster(points: Matrix, options: Hierarchical, *, seed: int, journal: Journal) -> Clustering:
    refuse_k_above(len(np.unique(points, axis=0)), options.k)
    tree = _tree(points, options) if len(points) > 1 else np.empty((0, 4))
    return Clustering(numbered_by_size(cut_tree(tree, options.k)), tree)


def _tree(points: Matrix, options: Hierarchical) -> Matrix:
    linkage = LIBRARY_NAMES.get(options.linkage, options.linkage)
    if options.distance == "euclidean" and options.linkage in ("ward.d2", "single", "centroid", "median"):
        return fastcluster.linkage_vector(points, linkage)
    given = options.distance == "given"
    distances = squareform(points, checks=False) if given else pdist(*for_scipy(points, options.distance))
    if options.linkage != "ward.d":
        return fastcluster.linkage(distances, linkage, preserve_input=False)
    # The library squares the distances before it applies Ward's update, which ward.D does not.
    tree = fastcluster.linkage(np.sqrt(distances, out=distances), linkage, preserve_input=False)
    tree[:, 2] **= 2
    return tree
