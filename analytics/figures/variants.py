from collections.abc import Sequence
from dataclasses import dataclass, replace

from analytics.figures.chart import Chart, Choices, Control
from analytics.figures.stored import Stored, Views


@dataclass(frozen=True)
class Variants(Stored):
    """Several charts in one place, of which the reader picks one by its name."""

    title: str
    names: Sequence[str]
    charts: Sequence[Chart]

    def chart(self, views: Views, choices: Choices) -> Chart:
        control = Control.of("variant", self.title, self.names, choices)
        return replace(self.charts[control.place], controls=[control])
