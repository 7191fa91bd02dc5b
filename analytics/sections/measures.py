"""How good predictions are, in sentences, tables and figures: for an evaluation and for scoring alike."""

from collections.abc import Iterator

import numpy as np

from analytics.evaluate.intervals import Estimate
from analytics.evaluate.measures import FEWEST_FOR_INTERVALS, ClassMeasures, Estimates, NumberMeasures
from analytics.figures.blocks import Block, Figure, Heading, Listing, Text
from analytics.figures.chart import Axis, Chart, Line, Mark, Panel, Points
from analytics.figures.roc import Roc
from analytics.phrases import counted, quoted

MOST_POINTS = 5000
# By key: the name, the format, and the meaning.
OF_CLASSES = {
    "accuracy": ("Accuracy", ".1%", "The share of all predictions that are right"),
    "sensitivity": ("Sensitivity", ".1%", "Of those that are {positive}, the share that were found"),
    "specificity": ("Specificity", ".1%", "Of the others, the share that were not called {positive}"),
    "ppv": ("PPV", ".1%", "Of those called {positive}, the share that are"),
    "npv": ("NPV", ".1%", "Of those not called {positive}, the share that are not"),
    "mcc": ("MCC", ".3f", "Matthews’ correlation: 1 is perfect, and 0 is guessing"),
    "auc": ("AUC", ".3f", "How often {positive} scores higher than another: 1 is always, and 0.5 is guessing"),
}
OF_NUMBERS = {
    "r2": ("R²", ".3f", "1 − SSE/SST: 1 is perfect, and below 0 is worse than guessing the mean"),
    "rmse": ("RMSE", ".4g", "The root of the mean squared error, in the units of the values"),
    "r": ("R", ".3f", "Pearson’s correlation, which overlooks predictions that are all too high or too low"),
    "mae": ("MAE", ".4g", "The mean size of an error"),
}
HELD_OUT = {"r2": "Q²", "rmse": "RMSECV"}


def class_blocks(measures: ClassMeasures) -> list[Block]:
    positive = quoted(measures.classes[measures.positive])
    shown = {
        key: (name, style, meaning.format(positive=positive))
        for key, (name, style, meaning) in OF_CLASSES.items()
        if key != "auc" or measures.curves
    }
    guess = f"Always {quoted(measures.classes[measures.larger])}"
    blocks: list[Block] = [
        *_verdict(measures),
        _table(shown, measures.estimates, measures.baseline, guess),
        Heading("Confusion matrix"),
        _confusion(measures),
    ]
    if len(measures.classes) > 2:
        blocks += [Heading("Each class against the rest"), _by_class(measures, list(shown)[1:])]
    return [*blocks, *_roc(measures)]


def _verdict(measures: ClassMeasures) -> Iterator[Text]:
    confusion, positive, accuracy = measures.confusion, measures.positive, measures.estimates["accuracy"]
    name, larger = quoted(measures.classes[positive]), quoted(measures.classes[measures.larger])
    guessed = measures.baseline["accuracy"]
    yield Text(
        f"Of {counted(confusion.sum(), 'prediction')}, {confusion.trace():,} ({accuracy.value:.1%}) "
        f"{'is' if confusion.trace() == 1 else 'are'} right. Always guessing {larger} would score {guessed:.1%}. "
        f"The positive class is {name}: {confusion[positive, positive]:,} of {confusion[positive].sum():,} found, with "
        f"{counted(confusion[:, positive].sum() - confusion[positive, positive], 'false alarm')}.",
        "finding",
    )
    if accuracy.low <= guessed:
        how = "no better than" if accuracy.value <= guessed else "not clearly better than"
        rest = " The MCC is above 0 all the same, so the predictions do tell something."
        yield Text(f"The accuracy is {how} that guess.{rest * (measures.estimates['mcc'].low > 0)}", "caution")
    if measures.repeated:
        yield Text("Predictions of one object, or of one group, are not independent. The intervals allow for that.")


def _table(
    shown: dict[str, tuple[str, str, str]], estimates: Estimates, baseline: dict[str, float], guess: str
) -> Listing:
    rows = [
        [name, _text(estimates[key].value, style), _interval(estimates[key], style), _text(baseline[key], style), about]
        for key, (name, style, about) in shown.items()
    ]
    return Listing(
        "The measures, with their intervals",
        [
            ("Measure", "text"),
            ("Value", "number"),
            ("95% interval", "number"),
            (guess, "number"),
            ("Meaning", "detail"),
        ],
        rows,
    )


def _text(value: float, style: str) -> str:
    return format(value, f"z{style}").replace("-", "−") if np.isfinite(value) else "NA"


def _interval(estimate: Estimate, style: str) -> str:
    return f"{_text(estimate.low, style)} to {_text(estimate.high, style)}" if np.isfinite(estimate.low) else "NA"


def _confusion(measures: ClassMeasures) -> Listing:
    classes = measures.classes
    order = sorted(range(len(classes)), key=lambda code: code != measures.positive)
    return Listing(
        "Confusion matrix",
        [("Actual class", "text"), *((f"Called {classes[code]}", "number") for code in order)],
        [[classes[code], *(f"{count:,}" for count in measures.confusion[code, order])] for code in order],
    )


def _by_class(measures: ClassMeasures, keys: list[str]) -> Listing:
    def cell(estimate: Estimate, style: str) -> str:
        return f"{_text(estimate.value, style)} ({_interval(estimate, style)})" if np.isfinite(estimate.value) else "NA"

    styles = {key: ".2f" if key in ("mcc", "auc") else ".0%" for key in keys}
    return Listing(
        "Each class against the rest, with 95% intervals",
        [("Class", "text"), *((OF_CLASSES[key][0], "number") for key in keys)],
        [
            [name, *(cell(estimates[key], style) for key, style in styles.items())]
            for name, estimates in zip(measures.classes, measures.per_class, strict=True)
        ],
    )


def _roc(measures: ClassMeasures) -> Iterator[Block]:
    codes = sorted(measures.curves, key=lambda code: code != measures.positive)
    if len(measures.classes) == 2:
        codes = codes[:1]
    if not codes:
        return
    source = Roc(
        [measures.classes[code] for code in codes],
        [measures.curves[code] for code in codes],
        [measures.per_class[code]["auc"].value for code in codes],
    )
    yield Heading("ROC curve")
    yield Text(
        "A lower threshold finds more, and raises more false alarms. A threshold that you pick from this curve will do "
        "less well on new data."
    )
    yield Figure("roc", "Sensitivity against the share of false alarms, at every threshold", source)


def number_blocks(measures: NumberMeasures, *, held_out: bool) -> list[Block]:
    """`held_out` says that the predictions come from cross-validation, which gives two measures other names."""
    shown = {
        key: (HELD_OUT.get(key, name) if held_out else name, style, meaning)
        for key, (name, style, meaning) in OF_NUMBERS.items()
    }
    r2, rmse = measures.estimates["r2"], measures.estimates["rmse"]
    finding = (
        f"Over {counted(len(measures.actual), 'held-out prediction' if held_out else 'prediction')}, {shown['r2'][0]} "
        f"is {_text(r2.value, '.3f')} and the typical error ({shown['rmse'][0]}) is {_text(rmse.value, '.4g')}. Always "
        f"guessing the mean would be off by {_text(measures.baseline['rmse'], '.4g')}."
    )
    few = f"An interval needs at least {FEWEST_FOR_INTERVALS} independent cases, with errors that differ."
    how = "no better than" if r2.value <= 0 else "not clearly better than"
    return [
        Text(finding, "finding"),
        *([Text(f"The predictions are {how} that guess.", "caution")] if r2.value <= 0 or r2.low <= 0 else []),
        _table(shown, measures.estimates, measures.baseline, "Always the mean"),
        *([Text(few)] if np.isnan(rmse.low) else []),
        Heading("Predicted against actual"),
        Figure("predicted" if held_out else "fit", "Each predicted value against the actual one", _scatter(measures)),
    ]


def _scatter(measures: NumberMeasures) -> Chart:
    x, y, caption = measures.actual, measures.predicted, ""
    ends = np.array([min(x.min(), y.min()), max(x.max(), y.max())])
    if len(x) > MOST_POINTS:
        caption = f"{MOST_POINTS:,} of the {len(x):,} predictions are drawn, picked at random."
        some = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False)
        x, y = x[some], y[some]
    marks: list[Mark] = [
        Line(ends, ends, "muted", "A perfect prediction", dashed=True),
        Points(x, y, size=4 if len(x) > 500 else 8),
    ]
    panel = Panel(Axis("Actual"), Axis("Predicted"), marks)
    return Chart("Predicted against actual", [panel], height=380, caption=caption)
