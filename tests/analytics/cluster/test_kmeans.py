import numpy as np
import pytest
import sklearn.cluster

from analytics.cluster.clustering import inertia
from analytics.cluster.kmeans import cluster
from analytics.journal import Journal
from analytics.recipe.cluster import KMeans
from tests.analytics.examples import cloud

POINTS = cloud(200, 4)


def labels(seed=0, **options):
    return cluster(POINTS, KMeans(method="kmeans", **options), seed=seed, journal=Journal()).labels


def mean_inertia(**options):
    return np.mean([inertia(POINTS, labels(seed, **options)) for seed in range(8)])


def test_inertia_is_as_low_as_scikit_learns():
    theirs = [sklearn.cluster.KMeans(8, n_init=10, random_state=seed).fit(POINTS).inertia_ for seed in range(8)]
    assert mean_inertia() == pytest.approx(np.mean(theirs), rel=0.015)


def test_more_iterations_and_more_restarts_each_lower_the_inertia():
    assert mean_inertia(restarts=1, max_iter=1) > mean_inertia(restarts=1) > mean_inertia(restarts=10)


def test_the_seed_decides_the_result():
    assert labels(1, restarts=1).tolist() == labels(1, restarts=1).tolist() != labels(2, restarts=1).tolist()
