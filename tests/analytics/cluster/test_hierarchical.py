import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.hierarchy import linkage as scipy_linkage

from analytics.cluster.hierarchical import cluster
from analytics.journal import Journal
from analytics.recipe.cluster import DISTANCES, LINKAGES, Hierarchical
from tests.analytics.examples import cloud, partition

# Rank correlations take few values, and R's order among tied distances is its own: 400 attributes avoid ties.
TABLES = {"tall": cloud(50, 5), "wide": cloud(14, 400, seed=1) + 3}
CUTS = (1, 2, 5, 13)
CASES = [
    (name, linkage, distance)
    for name in TABLES
    for linkage in LINKAGES
    for distance in (["euclidean"] if linkage in ("centroid", "median") else DISTANCES)
    if distance != "given"
    if (name, distance) != ("tall", "spearman")
]
REFERENCE = """
for (name in names(tables)) {
  x <- tables[[name]]
  distances <- list(
    euclidean = dist(x), manhattan = dist(x, "manhattan"), pearson = as.dist(1 - cor(t(x))),
    spearman = as.dist(1 - cor(t(x), method = "spearman")), cosine = as.dist(1 - tcrossprod(x / sqrt(rowSums(x^2))))
  )
  for (linkage in c("ward.D2", "ward.D", "single", "complete", "average", "mcquitty", "median", "centroid"))
    for (distance in names(distances)) {
      power <- if (linkage %in% c("median", "centroid")) 2 else 1
      tree <- hclust(distances[[distance]]^power, linkage)
      give(tree$height^(1 / power), name, tolower(linkage), distance, "heights")
      give(cutree(tree, c(1, 2, 5, 13)), name, tolower(linkage), distance, "cuts")
    }
}
"""


@pytest.fixture(scope="module")
def reference(run_r):
    return run_r(REFERENCE, TABLES)


def clustered(points, **options):
    return cluster(points, Hierarchical(method="hierarchical", **options), seed=0, journal=Journal())


@pytest.mark.parametrize(("name", "linkage", "distance"), CASES)
def test_heights_and_cuts_are_rs(reference, name, linkage, distance):
    case = f"{name} {linkage} {distance}"
    for k, expected in zip(CUTS, reference[f"{case} cuts"].T, strict=True):
        found = clustered(TABLES[name], k=k, linkage=linkage, distance=distance)
        assert partition(found.labels) == partition(expected)
        assert_allclose(found.tree[:, 2], reference[f"{case} heights"][:, 0], rtol=1e-7)


@pytest.mark.parametrize("linkage", ["single", "average", "centroid", "median"])
def test_nodes_are_numbered_as_in_scipy(linkage):
    tree, expected = clustered(cloud(), linkage=linkage).tree, scipy_linkage(cloud(), linkage)
    assert_array_equal(np.sort(tree[:, :2]), expected[:, :2])
    assert_allclose(tree[:, 2:], expected[:, 2:])


def test_a_tree_whose_heights_fall_still_gives_k_clusters():
    found = [clustered(cloud(), k=k, linkage="centroid") for k in range(1, 41)]
    assert (np.diff(found[0].tree[:, 2]) < 0).any()
    assert [len(each.sizes) for each in found] == list(range(1, 41))


def test_thousands_of_equal_rows_make_one_cluster():
    points = np.vstack([np.zeros((2000, 2)), [[5, 5]]])
    assert clustered(points, k=2, linkage="single").sizes.tolist() == [2000, 1]
