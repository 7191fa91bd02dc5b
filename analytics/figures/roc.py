"""The ROC curve, with a slider that moves the threshold along it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analytics.figures.chart import Axis, Chart, Choices, Control, Line, Mark, Panel, Points, room_for
from analytics.figures.stored import Stored, Views
from analytics.phrases import quoted

# A little past 0 and 1, or a curve along the edge would be cut in half.
ENDS = (-0.03, 1.03)
HEIGHT = 380


@dataclass(frozen=True)
class RocCurve(Stored):
    """How many positives and negatives score at least each of the rising thresholds. The slider starts at `start`."""

    thresholds: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray
    start: int

    @property
    def labels(self) -> list[str]:
        """With just enough digits to tell the thresholds apart."""
        spellings = ([f"{value + 0:.{digits}g}" for value in self.thresholds] for digits in range(4, 18))
        return next(labels for labels in spellings if len(set(labels)) == len(labels))


@dataclass(frozen=True)
class Roc(Stored):
    """A curve for each of `classes` against the rest, the positive one first."""

    classes: Sequence[str]
    curves: Sequence[RocCurve]
    areas: Sequence[float]

    room = room_for(HEIGHT)

    def chart(self, views: Views, choices: Choices) -> Chart:
        which = Control.of("class", "Class", self.classes, choices)
        curve, name = self.curves[which.place], quoted(which.chosen)
        threshold = Control.of("threshold", "Threshold", curve.labels, choices, curve.start)
        positives, negatives = curve.hits[0], curve.false_alarms[0]
        x, y = np.append(curve.false_alarms / negatives, 0), np.append(curve.hits / positives, 0)
        at = threshold.place
        marks: list[Mark] = [
            Line(np.array([0, 1]), np.array([0, 1]), "muted", "Guessing", dashed=True),
            Line(x, y, name=f"{which.chosen}: AUC {self.areas[which.place]:.3f}"),
            Points(x[[at]], y[[at]], colour="warning", name=f"Threshold {threshold.chosen}", size=13),
        ]
        tp, fp = curve.hits[at], curve.false_alarms[at]
        caption = (
            f"Calling {name} from a score of {threshold.chosen}: sensitivity {y[at]:.1%}, specificity {1 - x[at]:.1%} "
            f"(TP {tp:,}, FP {fp:,}, FN {positives - tp:,}, TN {negatives - fp:,})."
        )
        panel = Panel(Axis("1 − specificity", limits=ENDS), Axis("Sensitivity", limits=ENDS), marks)
        slider = replace(threshold, slider=True)
        return Chart("ROC curve", [panel], height=HEIGHT, caption=caption, controls=[which, slider])
