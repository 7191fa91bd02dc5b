"""Several maps side by side, ranked by the label that the reader picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.figures.chart import Axis, Chart, Choices, Control, Panel, room_for
from analytics.figures.grid import Cloud
from analytics.figures.scatter import coloured_points
from analytics.figures.stored import Stored, Views
from analytics.phrases import quoted

BY_TRUST = "Trustworthiness"
HEIGHT = 220
LEAST_LEAD = 0.01


@dataclass(frozen=True)
class RankedMap(Stored):
    """`silhouettes` has a score for each of the Ranking's `labels`."""

    title: str
    coordinates: np.ndarray
    trustworthiness: float
    silhouettes: Sequence[float]


@dataclass(frozen=True)
class Ranking(Stored):
    """Each map shows the objects that are `drawn`. The first of the `labels` ranks them at first, if `labelled`."""

    cloud: str
    drawn: np.ndarray
    maps: Sequence[RankedMap]
    labels: Sequence[str]
    labelled: bool

    @property
    def columns(self) -> int:
        return {5: 3, 6: 3}.get(len(self.maps), min(len(self.maps), 4))

    @property
    def room(self) -> int:
        return room_for(HEIGHT, len(self.maps), self.columns)

    def chart(self, views: Views, choices: Choices) -> Chart:
        cloud: Cloud = views.load(self.cloud)
        by = Control.of("rank", "Rank by", [*self.labels, BY_TRUST], choices, 0 if self.labelled else -1)
        by_label = by.place < len(self.labels)
        colouring = next((it for it in cloud.colourings if it.name == by.chosen or not by_label), None)

        def merit(one: RankedMap) -> tuple[float, float]:
            return one.silhouettes[by.place] if by_label else one.trustworthiness, one.trustworthiness

        ranked, bare = sorted(self.maps, key=merit, reverse=True), Axis(hidden=True)
        panels = [
            Panel(
                bare,
                bare,
                coloured_points(one.coordinates[:, :2], self.drawn, None, colouring, size=10),
                f"{rank}. {one.title}: {merit(one)[0]:.2f}",
            )
            for rank, one in enumerate(ranked, 1)
        ]
        virtue = (
            f"keeps the classes of {quoted(by.chosen)} apart best. The score is their silhouette on each map."
            if by_label
            else "keeps true neighbours together best. The score is each map’s trustworthiness."
        )
        caption = f"Suggested: {ranked[0].title}, which {virtue}"
        if level := [it.title for it in ranked[1:] if merit(ranked[0])[0] - merit(it)[0] < LEAST_LEAD]:
            caption += f" About as good: {', '.join(level)}."
        return Chart("Maps compared", panels, self.columns, height=HEIGHT, caption=caption, controls=[by])
