"""The genes that are most raised in each group of samples. A tree needs only one of them, and a reader wants more."""

import numpy as np

from analytics.figures.blocks import Column, Listing
from analytics.figures.display import descriptions_of, display_names
from analytics.objects import Objects
from analytics.table import Mask, Matrix

MOST_LISTED = 10


class Raised:
    """Each group is compared with the rest of the objects that are `judged`."""

    def __init__(self, objects: Objects, judged: Mask, noun: str) -> None:
        self._points, self._judged = objects.points, judged
        self._totals = objects.points.sum(axis=0, where=judged[:, None])
        spreads = objects.points.std(axis=0, where=judged[:, None])
        self._spreads = np.where(spreads > 0, spreads, np.inf)
        self._names, self._descriptions = display_names(objects.attributes), descriptions_of(objects.attributes)
        self._columns: list[Column] = [(noun.capitalize(), "text"), ("Higher by", "number"), ("AUC", "number")]
        if self._descriptions:
            self._columns.append(("Description", "detail"))

    def listing(self, inside: Mask, label: str) -> Listing | None:
        """Ranked by their correlation with being in the group, which is the order of Student's t."""
        outside, sums = self._judged & ~inside, self._points[inside].sum(axis=0)
        differences = sums / inside.sum() - (self._totals - sums) / outside.sum()
        merits = differences / self._spreads
        best = np.argsort(-merits, kind="stable")[: min(MOST_LISTED, np.count_nonzero(merits > 0))]
        values, about = self._points[:, best], self._descriptions
        rows = [
            [self._names[at], f"{differences[at]:#.3g}", f"{auc:.2f}", *([about[at]] if about else [])]
            for at, auc in zip(best, _aucs(values[inside], values[outside]), strict=True)
        ]
        return Listing(label, self._columns, rows) if rows else None


def _aucs(ours: Matrix, others: Matrix) -> list[float]:
    """How often one of ours is higher than one of the others. A tie counts half."""
    return [
        float(np.mean(np.searchsorted(rest, own, "left") + np.searchsorted(rest, own, "right"))) / (2 * len(rest))
        for own, rest in zip(ours.T, np.sort(others.T), strict=True)
    ]
