import numpy as np
import sklearn.cluster

from analytics.cluster.clustering import Clustering, numbered_by_size, refuse_k_above
from analytics.journal import Journal
from analytics.recipe.cluster import KMeans
from analytics.table import Matrix


def cluster(points: Matrix, options: KMeans, *, seed: int, journal: Journal) -> Clustering:
    """Lloyd's algorithm from k-means++ starts; the start that ends with the least inertia wins."""
    refuse_k_above(len(np.unique(points, axis=0)), options.k)
    model = sklearn.cluster.KMeans(options.k, n_init=options.restarts, max_iter=options.max_iter, random_state=seed)
    return Clustering(numbered_by_size(model.fit_predict(points)))
