"""What marks a group: one decision tree for each cluster, or known class, against the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.design import classes_of
from analytics.errors import InputError
from analytics.explain.raised import Raised, raised_in_each
from analytics.figures.display import display_names
from analytics.phrases import counted
from analytics.recipe.explain import Markers
from analytics.table import Indices, Mask, Matrix
from analytics.threads import in_order

MOST_GROUPS = 100
# A split must remove this share of the impurity, or rules would end in conditions that change nothing.
LEAST_GAIN = 0.005
# Squares of single-precision values must stay finite, and scikit-learn takes values within 1e-7 for equal.
SPREAD_FOR_TREES = 1e3
FEWEST_DIGITS = 3


class Node(NamedTuple):
    """`inside` and `outside` count the group's objects here and the others. A leaf has no feature."""

    inside: int
    outside: int
    is_group: bool
    feature: int | None = None
    threshold: float = 0
    below: Node | None = None
    above: Node | None = None


class Rule(NamedTuple):
    """Each condition is a feature with its lower and upper bound, one of which may be infinite."""

    conditions: dict[int, tuple[float, float]]
    leaf: Node


@dataclass(frozen=True)
class Description:
    """`importances` are of the features that the tree uses, the highest first."""

    group: str
    tree: Node
    importances: dict[int, float]
    raised: Raised | None = None

    def is_high(self, feature: int) -> bool:
        """Whether members lean to the upper side of the first split on this feature."""
        nodes = [self.tree]
        for node in nodes:
            if node.below and node.above:
                if node.feature == feature:
                    return node.above.inside * node.below.outside > node.below.inside * node.above.outside
                nodes += [node.below, node.above]
        raise KeyError(feature)

    @property
    def rules(self) -> list[Rule]:
        """The ways into the group, the most used first."""
        return sorted(_rules(self.tree, {}), key=lambda rule: -rule.leaf.inside)

    @property
    def balanced_accuracy(self) -> float:
        found, mistaken = sum(it.leaf.inside for it in self.rules), sum(it.leaf.outside for it in self.rules)
        return (found / self.tree.inside + 1 - mistaken / self.tree.outside) / 2


@dataclass(frozen=True)
class Descriptions:
    of_clusters: bool
    groups: list[Description]
    feature_ids: list[str]
    feature_names: list[str]

    def in_words(self, rule: Rule) -> str:
        def condition(name: str, low: float, high: float) -> str:
            if np.isfinite([low, high]).all():
                return f"{name} is between {low:.15g} and {high:.15g}"
            return f"{name} is above {low:.15g}" if np.isfinite(low) else f"{name} is at most {high:.15g}"

        return " and ".join(condition(self.feature_names[it], *bounds) for it, bounds in rule.conditions.items())

    def tables(self) -> dict[str, pl.DataFrame]:
        features = [
            (it.group, self.feature_ids[at], share) for it in self.groups for at, share in it.importances.items()
        ]
        rules = [(it.group, self.in_words(rule), *rule.leaf[:2]) for it in self.groups for rule in it.rules]
        raised = [
            (it.group, self.feature_ids[at], self.feature_names[at], difference, auc)
            for it in self.groups
            for at, difference, auc in zip(*(it.raised or ()), strict=True)
        ]
        columns = {"cluster": str, "feature": str, "symbol": str, "higher_by": float, "auc": float}
        genes = pl.DataFrame(raised, columns, orient="row").drop(["symbol"] * (self.feature_names == self.feature_ids))
        return ({"marker_genes": genes} if raised else {}) | {
            "markers": pl.DataFrame(features, {"cluster": str, "feature": str, "importance": float}, orient="row"),
            "marker_rules": pl.DataFrame(
                rules, {"cluster": str, "rule": str, "members": int, "others": int}, orient="row"
            ),
        }

    def summary(self) -> dict[str, Any]:
        return {"markers": {"balanced_accuracy": {it.group: it.balanced_accuracy for it in self.groups}}}


def check(analysis: Analysis) -> None:
    if analysis.reading.table.kind == "distances":
        raise InputError("A distance matrix has no features that could mark a group. Leave out markers.")
    if not _of_clusters(analysis) and analysis.recipe.label is None:
        raise InputError("Markers need groups to describe. Cluster the objects, or name their known classes (label).")


def study(analysis: Analysis) -> Descriptions | None:
    objects, options, journal = analysis.objects, analysis.recipe.markers, analysis.journal
    assert objects
    assert options
    names, codes = _groups_to_describe(analysis)
    if len(names) < 2:
        journal.note("There are no markers, since there is only one group to tell apart.")
        return None
    described = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:MOST_GROUPS])
    if len(described) < len(names):
        journal.note(f"Markers were found for the largest {counted(MOST_GROUPS, 'group')} of the {len(names):,}.")
    # An object that Mean Shift left out is in no cluster, but one with no known class might be in any.
    judged = (codes >= 0) | _of_clusters(analysis)
    features = _Features(points := objects.points[judged])

    def describe(code: int) -> Description:
        return features.described(names[code], codes[judged] == code, options, analysis.recipe.seed)

    groups = list(in_order(describe, described.tolist(), journal.advance))
    # A cluster of genes needs no list, since its profile shows where it is high.
    if analysis.recipe.objects == "samples":
        lists = raised_in_each(points, [codes[judged] == code for code in described])
        groups = [replace(group, raised=raised) for group, raised in zip(groups, lists, strict=True)]
    ids = objects.attributes.to_series().to_list()
    return Descriptions(_of_clusters(analysis), groups, ids, display_names(objects.attributes).tolist())


def _of_clusters(analysis: Analysis) -> bool:
    return analysis.recipe.cluster is not None and getattr(analysis.recipe.markers, "of", "") == "clusters"


def _groups_to_describe(analysis: Analysis) -> tuple[list[str], Indices]:
    if _of_clusters(analysis) and (clustering := analysis.clustering):
        return [str(number) for number in range(1, len(clustering.sizes) + 1)], clustering.labels - 1
    assert analysis.classes is not None
    return classes_of(analysis.classes)


class _Features:
    """The values as scikit-learn's trees need them: in single precision, so moved and scaled to keep their digits."""

    def __init__(self, points: Matrix) -> None:
        spreads = np.ptp(points, axis=0)
        scales = np.where(spreads > 0, spreads, 1) / SPREAD_FOR_TREES
        self._points = points
        self._values = np.asfortranarray((points - np.median(points, axis=0)) / scales, dtype=np.float32)

    def described(self, group: str, inside: Mask, options: Markers, seed: int) -> Description:
        from sklearn.tree import DecisionTreeClassifier  # slow to import

        # Balanced, or a small cluster would be best described as not being there.
        model = DecisionTreeClassifier(
            criterion=options.criterion,
            max_depth=options.max_depth,
            class_weight="balanced",
            min_impurity_decrease=LEAST_GAIN * (0.5 if options.criterion == "gini" else 1),
            random_state=seed,
        ).fit(self._values, inside)
        shares = model.feature_importances_
        used = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
        root = self._node(model.tree_, 0, np.arange(len(inside)), inside)
        return Description(group, root, {feature: float(shares[feature]) for feature in used})

    def _node(self, tree: Any, number: int, rows: Indices, inside: Mask) -> Node:
        members = int(inside[rows].sum())
        leaf = Node(members, len(rows) - members, bool(tree.value[number, 0, 1] > 0.5 + 1e-9))
        if (feature := int(tree.feature[number])) < 0:
            return leaf
        low = self._values[rows, feature] <= tree.threshold[number]
        return leaf._replace(
            feature=feature,
            threshold=_between(self._points[rows[low], feature].max(), self._points[rows[~low], feature].min()),
            below=self._node(tree, tree.children_left[number], rows[low], inside),
            above=self._node(tree, tree.children_right[number], rows[~low], inside),
        )


def _between(below: float, above: float) -> float:
    """Their middle, rounded no further than still parts them: a rule must hold as it is printed."""
    rounded = (float(f"{(below + above) / 2:.{digits}g}") for digits in range(FEWEST_DIGITS, 16))
    return next((threshold for threshold in rounded if below < threshold < above), below)


def _rules(node: Node, conditions: dict[int, tuple[float, float]]) -> Iterator[Rule]:
    if node.feature is None or node.below is None or node.above is None:
        yield from [Rule(conditions, node)] * node.is_group
        return
    low, high = conditions.get(node.feature, (-np.inf, np.inf))
    yield from _rules(node.below, conditions | {node.feature: (low, node.threshold)})
    yield from _rules(node.above, conditions | {node.feature: (node.threshold, high)})
