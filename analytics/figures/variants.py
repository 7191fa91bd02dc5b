from collections.abc import Sequence
from dataclasses import dataclass, replace

from analytics.figures.chart import Chart, Choices, Control
from analytics.figures.stored import Stored, Views


@dataclass(frozen=True)
class Variants(Stored):
    """Several charts in one place, of which the reader picks one by its name."""

    title: str
    names: Sequence[str]
    charts: Sequence[Chart | Variants]
    # Of its control. Variants within Variants need different ones.
    name: str = "variant"

    @property
    def room(self) -> int:
        return self.charts[0].room

    def chart(self, views: Views, choices: Choices) -> Chart:
        control = Control.of(self.name, self.title, self.names, choices)
        chart = self.charts[control.place].chart(views, choices)
        return replace(chart, controls=[control, *chart.controls])
