"""t-SNE against scikit-learn and openTSNE, and UMAP against umap-learn."""

import warnings

import numpy as np
import openTSNE
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities, _kl_divergence

from analytics.reduce.embedding import with_columns
from analytics.reduce.forces import Field
from analytics.reduce.tsne import affinities
from tests.analytics.awkward import awkward
from tests.analytics.examples import blobs, cloud, run

POINTS = awkward("plain", 300, 12, seed=3)


def their_affinities(points, perplexity):
    return _joint_probabilities(squareform(pdist(points, "sqeuclidean")), perplexity, 0)


def divergence_and_gradient(joint, places):
    return _kl_divergence(places.ravel(), joint, 1, *places.shape)


def as_matrix(attraction):
    return csr_array((attraction.weights, attraction.others, attraction.starts)).toarray()


def mapped(method, points=POINTS, **options):
    return run(points, reduce=[{"method": method, **options}]).tables[method].to_numpy()


def assert_as_trustworthy(ours, theirs, metric="euclidean", points=POINTS):
    our, their = (trustworthiness(points, np.asarray(it), n_neighbors=10, metric=metric) for it in (ours, theirs))
    assert our >= their - 0.01


def test_exact_affinities_are_scikit_learns():
    assert_allclose(as_matrix(affinities(POINTS, 20, True)), squareform(their_affinities(POINTS, 20)), atol=1e-7)


def test_affinities_among_neighbours_are_opentsnes():
    theirs = openTSNE.affinity.PerplexityBasedNN(POINTS, 20, method="exact", k_neighbors=61).P.toarray()
    assert_allclose(as_matrix(affinities(POINTS, 20, False)), theirs, atol=1e-7)


@pytest.mark.parametrize("count", [6, 65, 1100])
def test_the_gradient_is_that_of_the_divergence(count):
    joint, attraction = their_affinities(cloud(count), 2), affinities(cloud(count), 2, True)
    for dimensions in (2, 3):
        places = 5 * cloud(count, dimensions, seed=1)
        places[1] = places[0]
        _, theirs = divergence_and_gradient(joint, places)
        for angle, error in [(0, 1e-4), (0.5, 0.02)]:
            ours = Field(attraction, angle).gradient(with_columns(places, 3), 1.0)[:, :dimensions].ravel()
            assert np.linalg.norm(ours - theirs) < error * np.linalg.norm(theirs), (dimensions, angle)


def test_exact_tsne_ends_as_low_as_scikit_learns():
    points = POINTS[:120]
    theirs = TSNE(perplexity=15, method="exact", random_state=0).fit(points).kl_divergence_
    ours = mapped("tsne", points, perplexity=15, exact=True)
    assert divergence_and_gradient(their_affinities(points, 15), ours)[0] < 1.05 * theirs


@pytest.mark.parametrize("dimensions", [2, 3])
def test_tsne_is_as_trustworthy_as_opentsne(dimensions):
    points = POINTS[:160]
    theirs = openTSNE.TSNE(dimensions, negative_gradient_method="bh", random_state=0).fit(points)
    assert_as_trustworthy(mapped("tsne", points, dimensions=dimensions), theirs, points=points)


@pytest.mark.parametrize("sizes", [[15] * 20, [100] * 3], ids=["the whole map", "each group"])
def test_tsne_opens_again_what_exaggeration_shrinks_to_a_point(sizes):
    points, _ = blobs(sizes)
    theirs = openTSNE.TSNE(negative_gradient_method="bh", random_state=0).fit(points)
    assert_as_trustworthy(mapped("tsne", points), theirs, points=points)


def test_each_option_of_tsne_changes_the_map_and_leaves_it_finite():
    usual = mapped("tsne")
    options = {"perplexity": 5, "early_exaggeration": 4, "learning_rate": 1e6, "max_iter": 250, "angle": 1}
    for option, value in options.items():
        changed = mapped("tsne", **{option: value})
        assert np.isfinite(changed).all(), option
        assert not np.allclose(changed, usual), option


@pytest.mark.parametrize(("dimensions", "distance"), [(2, "euclidean"), (3, "cosine")])
def test_umap_is_as_trustworthy_as_umap_learn(dimensions, distance):
    from umap import UMAP  # takes seconds

    # Given the points, it would first compile a distance of its own.
    model = UMAP(n_components=dimensions, metric="precomputed", random_state=0, compatibility_layout=False)
    with warnings.catch_warnings(action="ignore"):
        theirs = model.fit_transform(squareform(pdist(POINTS, distance)))
    assert_as_trustworthy(mapped("umap", dimensions=dimensions, distance=distance), theirs, distance)
