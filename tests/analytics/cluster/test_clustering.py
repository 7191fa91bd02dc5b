"""What holds for every method."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from analytics import InputError
from tests.analytics.examples import blobs, cloud, notes, quick, run

each_method_with_k = pytest.mark.parametrize("method", ["kmeans", "hierarchical"])


def labels(points, **options):
    return run(points, cluster=options).tables["clusters"]["cluster"].tolist()


@each_method_with_k
def test_clusters_count_from_one_by_falling_size_then_first_member(method):
    points, _ = blobs((4, 9, 4))
    assert labels(points, method=method, k=3) == [2] * 4 + [1] * 9 + [3] * 4


@each_method_with_k
@pytest.mark.parametrize(("objects", "k", "expected"), [(1, 1, [1]), (4, 1, [1] * 4), (4, 4, [1, 2, 3, 4])])
def test_one_cluster_and_one_per_object_both_work(method, objects, k, expected):
    assert labels(cloud(objects), method=method, k=k) == expected


@each_method_with_k
def test_more_clusters_than_distinct_objects_are_refused(method):
    with pytest.raises(InputError, match=r"2 distinct objects.*cluster\.k"):
        labels([[1, 2], [1, 2], [0.0, 4], [-0.0, 4]], method=method, k=3)


@each_method_with_k
@quick
@given(points=arrays(float, (10, 3), elements=st.integers(0, 3)), k=st.integers(1, 10))
def test_tied_points_give_exactly_k_clusters(method, points, k):
    k = min(k, len(np.unique(points, axis=0)))
    assert set(labels(points, method=method, k=k)) == set(range(1, k + 1))


@pytest.mark.parametrize(("size", "message"), [(1e200, "too large"), (1e-200, "too small")])
def test_values_whose_squares_do_not_fit_are_refused(size, message):
    with pytest.raises(InputError, match=message):
        labels(cloud() * size, method="kmeans")


def test_a_constant_sample_has_no_correlation_and_is_refused_by_name():
    options = {"method": "hierarchical", "k": 2, "distance": "pearson"}
    with pytest.raises(InputError, match=r'"s1".*cluster\.distance'):
        run([[1, 5, 3], [2, 5, 1], [4, 5, 2]], objects="samples", cluster=options)


@pytest.mark.parametrize("samples", [2, 3])
def test_clustering_zscores_of_two_samples_comes_with_a_warning(samples):
    result = run(cloud(20, samples), normalize={"scale_genes": "zscore"}, cluster={"method": "kmeans", "k": 2})
    assert ("With two samples" in notes(result)) == (samples == 2)
