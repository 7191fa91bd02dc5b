import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

import analytics
from analytics import InputError
from analytics.cluster.noise import gaussian_clouds
from analytics.cluster.scan import THOROUGH, scan_of
from analytics.journal import Journal
from analytics.recipe.cluster import LINKAGES, Hierarchical
from tests.analytics.examples import blobs, cloud, distance_frame, frame, notes, run
from tests.support.page import Page

WARD = {"method": "hierarchical", "k": "auto"}
KMEANS = {"method": "kmeans", "k": "auto"}
DISTANCES = ["pearson", "spearman", "cosine", "manhattan"]
EVERY_WAY = [KMEANS, *(WARD | {"linkage": it} for it in LINKAGES), *(WARD | {"distance": it} for it in DISTANCES)]


def three_profiles(attributes=12):
    groups = np.repeat(np.arange(3), [25, 20, 15])
    return 6 * cloud(3, attributes, seed=1)[groups] + cloud(60, attributes), groups + 1


@pytest.mark.parametrize("options", EVERY_WAY, ids=lambda it: list(it.values())[-1])
def test_auto_finds_separate_groups_and_none_in_noise(options):
    points, groups = three_profiles()
    assert run(points, cluster=options).tables["clusters"]["cluster"].tolist() == groups.tolist()
    noise = run(cloud(60, 12), cluster=options)
    assert noise.summary["cluster"]["k"] == 1
    assert "No cluster structure" in notes(noise)


@pytest.mark.parametrize("metric", ["euclidean", "correlation", "cityblock"])
def test_auto_works_on_a_distance_matrix(metric):
    def chosen(points):
        table = distance_frame(cdist(points, points, metric).round(4))
        return run(table, read={"kind": "distances"}, cluster=WARD).summary["cluster"]["k"]

    assert (chosen(three_profiles()[0]), chosen(cloud(80, 4))) == (3, 1)


def test_auto_finds_groups_among_few_samples_of_many_genes():
    values = np.repeat(cloud(500, 3, seed=1), 3, axis=1) + cloud(500, 9)
    assert run(values, objects="samples", cluster=WARD).summary["cluster"]["sizes"] == [3, 3, 3]


def test_the_curves_are_those_of_clusgap_and_scikit_learn(run_r):
    points = three_profiles(4)[0]
    code = """
    set.seed(1)
    ward <- function(x, k) list(cluster = cutree(hclust(dist(x), "ward.D2"), k))
    give(cluster::clusGap(tables$points, ward, K.max = 8, B = 60, verbose = FALSE)$Tab, "gap")
    """
    log_w, _, gap, error = run_r(code, {"points": points}, ["cluster"])["gap"].T
    scan = scan_of(points, Hierarchical(method="hierarchical"), THOROUGH._replace(boxes=60), seed=0, journal=Journal())
    assert_allclose(np.log(scan.table.spread[:8]), log_w)
    assert_allclose(scan.gap[:8], gap, atol=error.max())
    assert_allclose(scan.gap_error[:8], error, rtol=0.4)
    tree = linkage(points, "ward")
    expected = [silhouette_score(points, fcluster(tree, k, "maxclust")) for k in range(2, 21)]
    assert_allclose(scan.table.silhouette[1:], expected)


def test_the_gaussian_noise_has_exactly_the_tables_covariance():
    points = three_profiles()[0]
    assert_allclose(np.cov(next(gaussian_clouds(points, np.random.default_rng(0))).T), np.cov(points.T))


def test_a_large_table_is_scanned_on_a_sample_and_clustered_whole():
    result = run(blobs((500, 300, 200))[0], cluster=WARD)
    assert result.summary["cluster"]["sizes"] == [500, 300, 200]
    assert "800 random" in notes(result)
    assert result.tables["choice_of_k"].index.tolist() == list(range(1, 21))
    page = Page(result)
    assert "divide best into 3 clusters" in page.text
    assert [panel["title"] for panel in page.as_sent()["choice_of_k"]["panels"]] == ["Elbow", "Silhouette", "Gap"]


def test_the_written_recipe_gives_the_same_tables(tmp_path):
    table = frame(three_profiles()[0])
    analytics.analyse(table, {"cluster": KMEANS, "seed": 5}).write(tmp_path / "first")
    recipe = json.loads((tmp_path / "first" / "recipe.json").read_text())
    analytics.analyse(table, recipe).write(tmp_path / "again")
    for name in ("clusters.tsv", "choice_of_k.tsv"):
        assert (tmp_path / "again" / name).read_bytes() == (tmp_path / "first" / name).read_bytes()


@pytest.mark.parametrize("options", [WARD, KMEANS])
@pytest.mark.parametrize(
    ("points", "k"), [(cloud(1, 3), 1), (cloud(3, 3), 1), (np.ones((9, 2)), 1), (np.repeat(cloud(3), 10, axis=0), 3)]
)
def test_tiny_and_tied_tables_get_an_answer(options, points, k):
    result = run(points, cluster=options)
    assert result.summary["cluster"]["k"] == k
    assert "profiles" in Page(result).as_sent()


def test_other_words_than_auto_are_refused():
    with pytest.raises(InputError, match=r'cluster\.k cannot be "best"'):
        run(cloud(), cluster=KMEANS | {"k": "best"})


def test_the_mammary_genes_fall_in_two_with_finer_divisions(real_table):
    recipe = {"preset": "recommended", "reduce": [], "select": {"top_variable": 3000}, "cluster": KMEANS}
    result = analytics.analyse(real_table("GSE60450_Lactation-GenewiseCounts.txt"), recipe)
    assert result.summary["cluster"]["k"] == 2
    assert result.summary["cluster"]["finer_k"]
    assert "worth a look" in Page(result).text
