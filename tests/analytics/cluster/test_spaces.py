"""Clustering on principal components, and on distances that are given."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import PCA
from sklearn.metrics import silhouette_samples

from tests.analytics.examples import cloud, partition, run

DISTANCES = squareform(pdist(cloud(25, 6), "canberra"))
LINKAGES = ["single", "complete", "average", "mcquitty", "ward.D", "ward.D2"]
REFERENCE = f"""
for (linkage in c{tuple(LINKAGES)}) {{
  tree <- hclust(as.dist(tables$given), linkage)
  give(tree$height, linkage, "heights")
  give(cutree(tree, 4), linkage, "clusters")
}}
"""


@pytest.fixture(scope="module")
def hclust(run_r):
    return run_r(REFERENCE, {"given": DISTANCES})


@pytest.mark.parametrize("linkage", LINKAGES)
def test_a_tree_of_given_distances_matches_hclust(hclust, linkage):
    names = [f"strain{number}" for number in range(len(DISTANCES))]
    cluster = {"method": "hierarchical", "k": 4, "linkage": linkage.lower(), "distance": "given"}
    tables = run(pd.DataFrame(DISTANCES, names, names), read={"kind": "distances"}, cluster=cluster).tables
    labels = tables["clusters"]["cluster"]
    assert_allclose(tables["tree"]["height"], hclust[f"{linkage} heights"].ravel())
    assert partition(labels) == partition(hclust[f"{linkage} clusters"])
    assert_allclose(tables["clusters"]["silhouette"], silhouette_samples(DISTANCES, labels, metric="precomputed"))


@pytest.mark.parametrize(("genes", "components"), [(60, 5), (700, 10), (60, 500)])
def test_clusters_of_principal_components_match_scikit_learn(genes, components):
    values = cloud(genes, 40)
    cluster = {"method": "hierarchical", "k": 4, "components": components}
    clusters = run(values, objects="samples", cluster=cluster).tables["clusters"]
    scores = PCA(min(components, 39), svd_solver="full").fit_transform(values.T)
    assert partition(clusters["cluster"]) == partition(AgglomerativeClustering(4).fit_predict(scores))
    assert_allclose(clusters["silhouette"], silhouette_samples(scores, clusters["cluster"]), atol=1e-6)
