from typing import Any

import numpy as np
import polars as pl

from analytics.design import classes_of
from analytics.figures.display import display_names, rounded
from analytics.reduce.embedding import Embedding

MOST_CLASSES = 40
# A smaller share of the variance is rounding error, which an axis of its own would blow up into a pattern.
LEAST_EXPLAINED = 1e-10


def pca_scatter(pca: Embedding, annotation: pl.DataFrame, label: str | None) -> dict[str, Any]:
    explained = pca.facts["explained"][:2]
    is_flat = len(explained) < 2 or explained[1] < LEAST_EXPLAINED
    x, y = pca.coordinates[:, 0], np.zeros(len(annotation)) if is_flat else pca.coordinates[:, 1]
    return {
        "x": rounded(x),
        "y": rounded(y),
        "explained": explained,
        "names": list(display_names(annotation)),
        "colourings": colourings(annotation, label),
    }


def colourings(annotation: pl.DataFrame, label: str | None) -> list[dict[str, Any]]:
    """Each annotation that can be told by colour, as classes or as a quantity. The label leads, then named groups."""
    ranked: list[tuple[tuple[bool, ...], dict[str, Any]]] = []
    for column in annotation.get_columns()[1:]:
        cells, is_label = column.alias(""), column.name.casefold() == (label or "").casefold()
        distinct = cells.drop_nulls().n_unique()
        numbers = cells.cast(pl.Float64, strict=False)
        all_numbers = numbers.null_count() == cells.null_count() and bool(numbers.is_finite().all())
        colouring: dict[str, Any] = {"name": column.name}
        if all_numbers and distinct > 12 and len(cells) <= 20_000 and not is_label:
            colouring["values"] = numbers.to_list()
        elif is_label or 1 < distinct <= MOST_CLASSES:
            names, codes = classes_of(cells)
            colouring |= {"classes": names, "codes": codes.tolist()}
        else:
            continue
        ranked.append(((not is_label, "values" in colouring or distinct > len(cells) / 2, all_numbers), colouring))
    return [colouring for _, colouring in sorted(ranked, key=lambda entry: entry[0])]
