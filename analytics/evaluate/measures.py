"""How good predictions are: each measure with its 95% interval, and what guessing would score."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from analytics.evaluate.intervals import Bootstrap, Estimate
from analytics.evaluate.jackknife import means_without_each, standard_error
from analytics.evaluate.roc import roc_of
from analytics.figures.roc import RocCurve
from analytics.table import Indices, Matrix, Vector

type Estimates = dict[str, Estimate]
UNDEFINED = Estimate(np.nan, np.nan, np.nan)
# With fewer objects or groups, the measures of a number get no interval.
FEWEST_FOR_INTERVALS = 5


@dataclass(frozen=True)
class ClassMeasures:
    """`confusion` has a row per actual class. `per_class` and `curves` set each class against the rest.

    Of `estimates`, the accuracy and the MCC are over all classes, and the others are the positive class's.
    `baseline` is what always guessing the class `larger` would score.
    """

    classes: list[str]
    positive: int
    confusion: Indices
    estimates: Estimates
    per_class: list[Estimates]
    curves: dict[int, RocCurve]
    larger: int
    baseline: dict[str, float]
    # Whether some objects, or groups, have several predictions.
    repeated: bool

    def summary(self) -> dict[str, Any]:
        summary = _plain(self.estimates) | {
            "predictions": int(self.confusion.sum()),
            "positive": self.classes[self.positive],
            "classes": self.classes,
            "confusion": self.confusion.tolist(),
            "baseline": {"class": self.classes[self.larger]} | _defined(self.baseline),
        }
        if len(self.classes) > 2:
            summary["per_class"] = dict(zip(self.classes, map(_plain, self.per_class), strict=True))
        return summary


@dataclass(frozen=True)
class NumberMeasures:
    """`baseline` is what always guessing the mean of `actual` would score."""

    actual: Vector
    predicted: Vector
    estimates: Estimates
    baseline: dict[str, float]

    def summary(self) -> dict[str, Any]:
        return _plain(self.estimates) | {"predictions": len(self.actual), "baseline": _defined(self.baseline)}


def rarer_class(actual: Indices, classes: list[str]) -> int:
    """The rarest class that occurs. Among equals it is the last, which makes it 1 rather than 0, and yes, not no."""
    sizes = np.bincount(actual, minlength=len(classes))
    return int(np.flatnonzero(sizes == sizes[sizes > 0].min())[-1])


def class_measures(
    actual: Indices,
    predicted: Indices,
    classes: list[str],
    positive: int,
    scores: Matrix | None,
    *,
    units: Indices | None = None,
    seed: int = 0,
) -> ClassMeasures:
    """Codes index `classes`. `scores` has a column per class, and higher is likelier.

    `units` says which object or group each row is of, where there are several rows for one: they are resampled whole.
    """
    count = len(classes)
    confusion = np.bincount(actual * count + predicted, minlength=count**2).reshape(count, count)
    bootstrap = Bootstrap.of_rows(len(actual), units, seed)
    return _measured(confusion, actual, predicted, classes, positive, scores, bootstrap)


def confusion_measures(confusion: Indices, classes: list[str], positive: int) -> ClassMeasures:
    """From the counts alone, with a row per actual class."""
    actual, predicted = np.divmod(np.arange(confusion.size), len(classes))
    return _measured(confusion, actual, predicted, classes, positive, None, Bootstrap.of_counts(confusion.ravel(), 0))


def _measured(
    confusion: Indices,
    actual: Indices,
    predicted: Indices,
    classes: list[str],
    positive: int,
    scores: Matrix | None,
    bootstrap: Bootstrap,
) -> ClassMeasures:
    count, sizes, margins = len(classes), confusion.sum(axis=1), _margins(confusion)
    right = bootstrap.counts(np.where(actual == predicted, actual, count), count + 1)[:, :count]
    drawn = np.array([right, bootstrap.counts(actual, count), bootstrap.counts(predicted, count)])

    per_class, curves = [], {}
    for code in range(count):
        resampled = _rates(np.maximum(_cells(drawn, code), 0) + bootstrap.imagined(0.5, 4).T)
        per_class.append(_estimates(_rates(_cells(margins, code)), resampled) | {"auc": UNDEFINED})
        if scores is not None and 0 < sizes[code] < sizes.sum():
            called = int(confusion[:, code].sum())
            curves[code], per_class[code]["auc"] = roc_of(actual == code, scores[:, code], called, bootstrap)

    # One imaginary right prediction and one wrong one, shared out among the classes.
    hit, miss = bootstrap.imagined(1 / count, count), bootstrap.imagined(1 / count, count)
    overall = _estimates(_overall(margins), _overall(drawn + np.array([hit, hit + miss, hit + np.roll(miss, 1, 1)])))

    larger = max(range(count), key=lambda code: (sizes[code], code != positive))
    guessed = _margins(np.outer(sizes, np.arange(count) == larger))
    baseline = _rates(_cells(guessed, positive)) | _overall(guessed)
    return ClassMeasures(
        classes,
        positive,
        confusion,
        {"accuracy": UNDEFINED} | per_class[positive] | overall,
        per_class,
        curves,
        larger,
        {name: float(value) for name, value in baseline.items()} | {"auc": 0.5},
        repeated=bootstrap.rows_per_unit > 1,
    )


def _margins(confusion: Indices) -> Matrix:
    """For each class, on the last axis: how many are right, how many are in it, and how many are called it."""
    return np.array([confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)], dtype=float)


def _cells(margins: Matrix, code: int) -> Matrix:
    """TP, FN, FP and TN of one class against the rest."""
    right, actual, called = margins[..., code]
    return np.array([right, actual - right, called - right, margins[1].sum(axis=-1) - actual - called + right])


def _rates(cells: Matrix) -> dict[str, Vector]:
    tp, fn, fp, tn = cells
    with np.errstate(invalid="ignore"):
        rates = {"sensitivity": tp / (tp + fn), "specificity": tn / (tn + fp)}
        rates |= {"ppv": tp / (tp + fp), "npv": tn / (tn + fn)}
    margins = np.moveaxis(np.array([[tp, tn], [tp + fn, tn + fp], [tp + fp, tn + fn]]), 1, -1)
    return rates | {"mcc": _overall(margins)["mcc"]}


def _overall(margins: Matrix) -> dict[str, Vector]:
    """The accuracy, and Gorodkin's form of the MCC for any number of classes. It is 0 when one class fills a margin."""
    right, actual, called = margins / margins[1].sum(axis=-1, keepdims=True)
    accuracy = right.sum(axis=-1)
    spread = np.sqrt(np.abs((actual * (1 - actual)).sum(axis=-1) * (called * (1 - called)).sum(axis=-1)))
    mcc = (right - actual * called).sum(axis=-1) / np.where(spread > 0, spread, np.inf)
    return {"accuracy": np.minimum(accuracy, 1), "mcc": np.clip(mcc, -1, 1)}


def number_measures(actual: Vector, predicted: Vector, *, units: Indices | None = None) -> NumberMeasures:
    """`r2` is 1 − SSE/SST, which is Q² for held-out predictions, and not the square of `r`."""
    # Scaled and centred, so that squares neither overflow nor cancel.
    scale = max(np.abs(actual).max(), np.abs(predicted).max()) or 1
    x, y = (side / scale - np.median(side / scale) for side in (actual, predicted))
    error = predicted / scale - actual / scale
    terms = [x, y, x * x, y * y, x * y, error**2, np.abs(error)]
    units = np.arange(len(actual)) if units is None else units
    values = _fit(np.array([term.mean() for term in terms]), scale)
    without_each = _fit(np.array([means_without_each(term, units) for term in terms]), scale)
    estimates = {name: _by_jackknife(name, values[name], without_each[name], len(actual)) for name in values}
    baseline = {"r": np.nan, "r2": 0.0, "rmse": x.std() * scale, "mae": np.abs(x - x.mean()).mean() * scale}
    return NumberMeasures(actual, predicted, estimates, baseline)


def _by_jackknife(name: str, value: Vector, without_each: Vector, rows: int) -> Estimate:
    """Student's interval on a scale where the measure is about normal. A bootstrap's is too narrow for few units."""
    from scipy.special import stdtrit  # slow to import

    if not np.isfinite(value):
        return UNDEFINED
    scales: dict[str, Any] = {
        "r": (np.arctanh, np.tanh),
        "r2": (lambda r2: np.log1p(-r2), lambda log: -np.expm1(log)),
    }
    there, back = scales.get(name, (np.log, np.exp))
    # A small sample often lacks the large errors, so the RMSE's is at least that of normal ones.
    least_error = np.sqrt(0.5 / rows) if name == "rmse" else 0
    with np.errstate(all="ignore"):
        error = np.maximum(standard_error(there(without_each)), least_error)
        low, high = np.sort(back(there(value) + stdtrit(len(without_each) - 1, [0.025, 0.975]) * error))
    if len(without_each) < FEWEST_FOR_INTERVALS or not np.isfinite([low, high]).all():
        return Estimate(float(value), np.nan, np.nan)
    return Estimate(float(value), float(low), float(high))


def _fit(means: Matrix, scale: float) -> dict[str, Vector]:
    x, y, xx, yy, xy, squared, absolute = means
    with np.errstate(divide="ignore", invalid="ignore"):
        r = np.clip((xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y)), -1, 1)
        return {"r": r, "r2": 1 - squared / (xx - x * x), "rmse": np.sqrt(squared) * scale, "mae": absolute * scale}


def _estimates(values: dict[str, Vector], resampled: dict[str, Vector]) -> Estimates:
    return {name: Estimate.of(value, resampled[name]) for name, value in values.items()}


def _defined(values: dict[str, float]) -> dict[str, Any]:
    return {name: float(value) if np.isfinite(value) else None for name, value in values.items()}


def _plain(estimates: Estimates) -> dict[str, Any]:
    intervals = {name: [it.low, it.high] if np.isfinite(it.low) else None for name, it in estimates.items()}
    return _defined({name: it.value for name, it in estimates.items()}) | {"intervals": intervals}
