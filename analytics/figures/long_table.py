from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.figures.stored import Stored
from analytics.phrases import counted

ROWS_SHOWN = 50


@dataclass(frozen=True)
class LongTable(Stored):
    """A row per gene, the most significant first. The first of its `numbers` is the change; each has its format."""

    names: Sequence[Sequence[str]]
    numbers: np.ndarray
    formats: Sequence[str]

    def search(self, text: str = "", order: str = "") -> tuple[list[list[str]], str]:
        """The first rows with a name that holds the text, any of exactly that name leading, and how many there are."""
        text, rows = text.strip().casefold(), np.arange(len(self.numbers))
        if order in ("up", "down"):
            rows = np.argsort(self.numbers[:, 0] * (-1 if order == "up" else 1), kind="stable")
        found = rows.tolist()
        if text:
            names = {row: [column[row].casefold() for column in self.names] for row in found}
            found = [row for row in found if any(text in name for name in names[row])]
            found.sort(key=lambda row: text not in names[row])
        caption = counted(len(found), "gene") + (f"; the first {ROWS_SHOWN} are shown." if found[ROWS_SHOWN:] else ".")
        return [self._row(row) for row in found[:ROWS_SHOWN]], caption

    def _row(self, row: int) -> list[str]:
        numbers = [
            "NA" if np.isnan(it) else format(it, style)
            for it, style in zip(self.numbers[row], self.formats, strict=True)
        ]
        return [*(column[row] for column in self.names), *numbers]
