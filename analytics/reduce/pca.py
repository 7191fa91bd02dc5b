import numpy as np

from analytics.errors import InputError
from analytics.journal import Journal
from analytics.phrases import counted
from analytics.recipe.reduce import Pca
from analytics.reduce.embedding import Embedding
from analytics.table import Matrix

# The cross-product squares the condition number: below this share of the first variance it has lost the digits.
SMALLEST_TRUSTED_VARIANCE = 1e-7


def embed(points: Matrix, options: Pca, *, seed: int, journal: Journal) -> Embedding:
    count, attributes = points.shape
    most = min(count - 1, attributes)
    if most < 1:
        raise InputError("PCA needs at least two objects. Leave it out of the reductions (reduce).")
    if options.dimensions > most:
        journal.note(f"This table has only {counted(most, 'principal component')}, so PCA gives no more than that.")
    return principal_components(points, min(options.dimensions, most))


def principal_components(points: Matrix, dimensions: int) -> Embedding:
    """Centred, unscaled PCA, as R's prcomp computes it. Each axis points towards its largest loading."""
    centred = points - points.mean(axis=0)
    loadings = _axes(centred, dimensions)
    sizes = np.abs(loadings)
    # Of loadings that are equal but for rounding, as with two samples, the first decides on every machine.
    largest = (sizes >= sizes.max(axis=0) * (1 - 1e-9)).argmax(axis=0)
    loadings *= np.sign(loadings[largest, np.arange(dimensions)])
    scores = centred @ loadings
    squares, total = (scores**2).sum(axis=0), np.vdot(centred, centred)
    facts = {"variance": (squares / (len(points) - 1)).tolist(), "explained": (squares / (total or 1)).tolist()}
    return Embedding(scores, facts, {"pca_loadings": loadings})


def _axes(centred: Matrix, dimensions: int) -> Matrix:
    """The leading right singular vectors, from the smaller of the two cross-products where that is exact enough."""
    tall = len(centred) >= centred.shape[1]
    values, vectors = np.linalg.eigh(centred.T @ centred if tall else centred @ centred.T)
    values, vectors = values[::-1][:dimensions], vectors[:, ::-1][:, :dimensions]
    if values[-1] <= SMALLEST_TRUSTED_VARIANCE * values[0]:
        return np.linalg.svd(centred, full_matrices=False).Vh[:dimensions].T
    return vectors if tall else centred.T @ vectors / np.sqrt(values)
