"""What an evaluation found, as result files and as a summary."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analytics.evaluate.jackknife import Jackknife
from analytics.evaluate.labelling import Unlabelled
from analytics.evaluate.measures import ClassMeasures, NumberMeasures
from analytics.evaluate.models import Answers, Setting
from analytics.evaluate.problem import Problem
from analytics.evaluate.trials import HeldOut
from analytics.report.frames import frame_of
from analytics.table import Indices, Vector

HIGHEST_RELIABILITY = 5


class FinalModel(NamedTuple):
    """The model of all the objects: its `fit` to them, where the target is a number, and its `labels`."""

    setting: Setting
    features: Indices
    fit: NumberMeasures | None
    labels: Answers


class Reliable(NamedTuple):
    reliability: int
    predictions: int
    accuracy: float | None


def reliability_of(gaps: Vector) -> Vector:
    return np.minimum(HIGHEST_RELIABILITY, np.floor(5 * gaps / 3) + 1)


@dataclass(frozen=True)
class Evaluation:
    problem: Problem
    held_out: HeldOut
    measures: ClassMeasures | NumberMeasures
    jackknife: Jackknife | None
    permutation_p: float | None
    final: FinalModel
    unlabelled: Unlabelled | None

    @property
    def actual(self) -> np.ndarray:
        return self.problem.target.values[self.held_out.objects]

    @property
    def by_reliability(self) -> list[Reliable]:
        indices, right = reliability_of(self.held_out.answers.gaps), self.held_out.answers.predicted == self.actual
        levels = range(1, HIGHEST_RELIABILITY + 1) if np.isfinite(indices).any() else []
        outcomes = {level: right[indices == level] for level in levels}
        return [Reliable(level, len(it), float(it.mean()) if len(it) else None) for level, it in outcomes.items()]

    @property
    def missed_features(self) -> Indices:
        """Those of the final model that the second table lacks."""
        features = self.final.features
        return features[self.unlabelled.absent[features]] if self.unlabelled else features[:0]

    def tables(self) -> dict[str, pl.DataFrame]:
        problem, found, features = self.problem, self.held_out, self.final.features
        predicted, *scores = self.columns_of(found.answers)
        columns = [("actual", problem.target.as_cells(self.actual)), predicted, ("fold", found.folds), *scores]
        tables, names = {"predictions": frame_of(problem.ids.gather(found.objects), columns)}, problem.material.features
        if problem.options.top_features:
            ranks = {"rank": np.arange(len(features)) + 1, "chosen_in": found.times_used[features] / found.rounds}
            tables["predictor_features"] = frame_of(names.to_series().gather(features), ranks.items())
        if self.unlabelled:
            tables["labelled"] = frame_of(self.unlabelled.ids, self.columns_of(self.final.labels))
            if len(absent := np.flatnonzero(self.unlabelled.absent)):
                used = np.where(np.isin(absent, features), "yes", "no")
                tables["missing_genes"] = frame_of(names.to_series().gather(absent), [("in_model", used)])
        return tables

    def columns_of(self, answers: Answers) -> list[tuple[str, Any]]:
        target = self.problem.target
        score = answers.scores[:, self.problem.positive] if target.classes else np.full(len(answers.gaps), np.nan)
        reliability = pl.Series(reliability_of(answers.gaps), nan_to_null=True).cast(pl.Int64)
        each = zip(target.classes, answers.scores.T, strict=True) if len(target.classes) > 2 else []
        columns = [("predicted", target.as_cells(answers.predicted)), ("score", score), ("reliability", reliability)]
        return [*columns, *((f"score_{name}", scores) for name, scores in each)]

    def summary(self) -> dict[str, Any]:
        options, of_classes, measured = self.problem.options, bool(self.problem.target.classes), self.measures.summary()
        facts: dict[str, Any] = {
            "target": options.target,
            "task": "classes" if of_classes else "number",
            "model": options.model,
            "scheme": options.scheme,
            "rounds": self.held_out.rounds,
            "objects": len(self.problem.ids),
            "groups": int(self.problem.units.max()) + 1,
            "predictions": len(self.actual),
            "final_model": self.final.setting.in_words(of_classes=of_classes),
            "features": len(self.final.features),
            "permutation_p": self.permutation_p,
        }
        if self.final.fit:
            fit = self.final.fit.summary()
            measured = _as_held_out(measured) | {"r2": fit["r2"], "rmse": fit["rmse"]}
        else:
            bias, error = self.jackknife or (None, None)
            by_index = [level._asdict() for level in self.by_reliability]
            facts |= {"jackknife_bias": bias, "jackknife_se": error, "by_reliability": by_index}
        if self.unlabelled:
            facts |= {"labelled": len(self.unlabelled.ids), "missing_in_model": len(self.missed_features)}
        return {"evaluate": measured | facts}


def _as_held_out(measures: dict[str, Any]) -> dict[str, Any]:
    names = {"r2": "q2", "rmse": "rmsecv"}
    return {names.get(key, key): _as_held_out(it) if isinstance(it, dict) else it for key, it in measures.items()}
