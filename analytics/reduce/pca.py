import numpy as np

from analytics.journal import Journal
from analytics.normalize.scaling import scaled_rows
from analytics.phrases import counted
from analytics.recipe.reduce import Pca
from analytics.reduce.embedding import Cost, Embedding, fixed_signs
from analytics.table import Matrix

# The cross-product squares the condition number: below this share of the first variance it has lost the digits.
SMALLEST_TRUSTED_VARIANCE = 1e-7
# Past this side, all eigenvectors of the cross-product cost more than iterating for a few.
LARGEST_CROSS_PRODUCT = 2500


def cost(count: int, attributes: int, options: Pca) -> Cost:
    return Cost(8 * count * attributes * (4 if options.solver == "full" else 2), seconds_for_axes(count, attributes))


def seconds_for_axes(count: int, attributes: int) -> float:
    side = min(count, attributes, LARGEST_CROSS_PRODUCT)
    return count * attributes * (1e-8 + side * 5e-11) + side**3 * 3e-10


def embed(points: Matrix, options: Pca, *, seed: int, journal: Journal) -> Embedding:
    count, attributes = points.shape
    dimensions, solver = min(options.dimensions, count - 1, attributes), options.solver
    if options.dimensions > dimensions:
        journal.note(f"This table has only {counted(dimensions, 'principal component')}, so PCA gives no more.")
    if solver == "arpack" and dimensions == min(count, attributes):
        journal.note("ARPACK cannot give every component, so PCA used the full SVD (solver).")
        solver = "full"
    return principal_components(points, dimensions, standardize=options.standardize, solver=solver, seed=seed)


def on_components(points: Matrix, components: int, who: str, journal: Journal) -> Matrix:
    dimensions = min(components, len(points) - 1, points.shape[1])
    pca = principal_components(points, dimensions)
    journal.note(
        f"{who} used the first {counted(dimensions, 'principal component')} (components), which carry "
        f"{pca.facts['cumulative'][-1]:.0%} of the variance."
    )
    return pca.coordinates


def principal_components(
    points: Matrix, dimensions: int, *, standardize: bool = False, solver: str = "auto", seed: int = 0
) -> Embedding:
    """Centred PCA, as R's prcomp computes it. Each axis points towards its largest loading."""
    centred = scaled_rows(points.T, "zscore")[0].T if standardize else points - points.mean(axis=0)
    loadings = leading_axes(centred, dimensions, solver, seed)
    scores = centred @ loadings
    squares = (scores**2).sum(axis=0)
    explained = squares / (np.vdot(centred, centred) or 1)
    facts = {"variance": squares / (len(points) - 1), "explained": explained, "cumulative": explained.cumsum()}
    return Embedding(scores, {name: values.tolist() for name, values in facts.items()}, {"pca_loadings": loadings})


def leading_axes(matrix: Matrix, dimensions: int, solver: str = "auto", seed: int = 0) -> Matrix:
    """The first right singular vectors, as columns. The libraries are slow to import, and most runs need neither."""
    side = min(matrix.shape)
    if not matrix.any():
        return np.eye(matrix.shape[1], dimensions)
    if solver == "arpack" or (solver == "auto" and side > max(LARGEST_CROSS_PRODUCT, 20 * dimensions)):
        from scipy.sparse.linalg import svds

        _, values, axes = svds(matrix / np.abs(matrix).max(), dimensions, rng=seed)
        return fixed_signs(axes[np.argsort(-values)].T)
    if solver == "randomized":
        from sklearn.utils.extmath import randomized_svd

        return fixed_signs(randomized_svd(matrix, dimensions, n_oversamples=20, n_iter=10, random_state=seed)[2].T)
    quick = _axes_by_cross_product(matrix, dimensions) if solver == "auto" else None
    return fixed_signs(np.linalg.svd(matrix, full_matrices=False).Vh[:dimensions].T if quick is None else quick)


def _axes_by_cross_product(matrix: Matrix, dimensions: int) -> Matrix | None:
    tall = len(matrix) >= matrix.shape[1]
    values, vectors = np.linalg.eigh(matrix.T @ matrix if tall else matrix @ matrix.T)
    values, vectors = values[::-1][:dimensions], vectors[:, ::-1][:, :dimensions]
    if values[-1] <= SMALLEST_TRUSTED_VARIANCE * values[0]:
        return None
    return vectors if tall else matrix.T @ vectors / np.sqrt(values)
