"""Classical scaling (Torgerson 1952), as R's cmdscale does it."""

import numpy as np

from analytics.reduce.embedding import fixed_signs, with_columns
from analytics.table import Matrix, Vector
from analytics.threads import in_order, spans

# Up to here all eigenvectors are quicker than iterating for a few.
MOST_SOLVED_WHOLE = 200
ROUNDING = 1e-12


def classical_scaling(squares: Matrix, dimensions: int) -> Matrix:
    """Coordinates from a matrix of squared distances. An axis with no positive eigenvalue is all zeros."""
    count = len(squares)
    if count <= MOST_SOLVED_WHOLE or not squares[0].any():
        centred = squares - squares.mean(axis=0)
        values, vectors = np.linalg.eigh(-0.5 * (centred - centred.mean(axis=1, keepdims=True)))
    else:
        values, vectors = _leading_eigenvectors(squares, dimensions)
    order = np.argsort(-values)[:dimensions]
    lengths = np.sqrt(np.where(values[order] > ROUNDING * abs(values.max()), values[order], 0))
    return with_columns(fixed_signs(vectors[:, order]) * lengths, dimensions)


def _leading_eigenvectors(squares: Matrix, dimensions: int) -> tuple[Vector, Matrix]:
    """The matrix is centred as it is applied, which spares a copy of it."""
    from scipy.sparse.linalg import LinearOperator, eigsh  # slow to import

    def apply(vector: Vector) -> Vector:
        centred = vector - vector.mean()
        product = np.concatenate(list(in_order(lambda rows: squares[rows] @ centred, spans(len(squares), 512))))
        return -0.5 * (product - product.mean())

    start = np.random.default_rng(0).normal(size=len(squares))
    return eigsh(LinearOperator(squares.shape, apply, dtype=float), dimensions, which="LA", v0=start, tol=1e-12)
