import numpy as np

from analytics.journal import Journal
from analytics.phrases import counted
from analytics.recipe.reduce import Ca
from analytics.reduce.embedding import Cost, Embedding, with_columns
from analytics.reduce.pca import leading_axes, seconds_for_axes
from analytics.table import Matrix


def cost(count: int, attributes: int, options: Ca) -> Cost:
    return Cost(8 * count * attributes * 4, count * attributes * 2e-8 + seconds_for_axes(count, attributes))


def embed(points: Matrix, options: Ca, *, seed: int, journal: Journal) -> Embedding:
    """Correspondence analysis (Greenacre 2007), rows and columns in principal coordinates, as R's ca gives them."""
    shares = points / (points.sum() or 1)
    rows, columns = np.sqrt(shares.sum(axis=1, keepdims=True)), np.sqrt(shares.sum(axis=0, keepdims=True))
    if empty := int((rows == 0).sum() + (columns == 0).sum()):
        journal.note(
            f"Correspondence analysis puts {counted(empty, 'row or column')} with only zeros at the origin, since "
            "there is no profile to place."
        )
    row_scale, column_scale = (
        np.divide(1, roots, out=np.zeros_like(roots), where=roots > 0) for roots in (rows, columns)
    )
    residuals = shares * row_scale * column_scale - rows * columns
    axes = leading_axes(residuals, min(options.dimensions, *points.shape), seed=seed)
    scores = with_columns(residuals @ axes, options.dimensions)
    inertia = (scores**2).sum(axis=0)
    features = with_columns(axes, options.dimensions) * np.sqrt(inertia) * column_scale.T
    facts = {"inertia": inertia.tolist(), "explained": (inertia / (np.vdot(residuals, residuals) or 1)).tolist()}
    return Embedding(scores * row_scale, facts, {"ca_features": features})
