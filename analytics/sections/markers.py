"""Each group's markers: the important features, the rules in words, and the tree."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from analytics.analysis import Analysis
from analytics.explain.markers import Description, Descriptions, Node
from analytics.explain.raised import MOST_PER_GROUP
from analytics.figures.blocks import Block, Column, Figure, Folded, Listing, Section, Text
from analytics.figures.chart import Axis, Chart, Colour, Labels, Links, Mark, Panel
from analytics.figures.display import descriptions_of, short_labels
from analytics.figures.stored import Views
from analytics.phrases import counted, quoted

DEEPEST_DRAWN = 4
MOST_RULES, MOST_RAISED_SHOWN = 12, 10
LONGEST_IN_BOX = 18
PIXELS_PER_LEAF, PIXELS_PER_LEVEL = 130, 80


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found = analysis.findings["markers"]
    assert isinstance(found, Descriptions)
    found = replace(found, feature_names=short_labels(found.feature_names))
    group, groups = ("cluster", "clusters") if found.of_clusters else ("class", "classes")
    caution = (
        f"These trees describe the {groups}; they do not test them. They are scored on the {analysis.object_noun} "
        f"that they were fitted to, and other {analysis.attribute_noun} may mark a {group} just as well."
    )
    names = list(found.feature_names)
    assert analysis.objects
    if descriptions := descriptions_of(analysis.objects.attributes):
        names = [f"{name}: {about}" if about else name for name, about in zip(names, descriptions, strict=True)]
    rows: list[list[str | int]] = [
        [int(it.group) if found.of_clusters else it.group, f"{it.balanced_accuracy:.0%}", _leading_features(names, it)]
        for it in found.groups
    ]
    overview = Listing(
        "Markers",
        [
            (group.capitalize(), "cluster" if found.of_clusters else "text"),
            ("Balanced accuracy", "number"),
            (f"{analysis.attribute_noun.capitalize()} that mark it, by importance", "detail"),
        ],
        rows,
    )
    folds = [
        _fold(found, it, number, analysis.object_noun, _raised(analysis, found, it, descriptions))
        for number, it in enumerate(found.groups, 1)
    ]
    yield Section("markers", "Markers", [Text(caution, "caution"), overview, *folds])


def _leading_features(names: list[str], described: Description) -> str:
    shares = described.importances
    marks = [f"{'high' if described.is_high(it) else 'low'} {names[it]} ({shares[it]:.0%})" for it in shares]
    return ", ".join(marks) or "None"


def _name(found: Descriptions, described: Description) -> str:
    return f"cluster {described.group}" if found.of_clusters else f"class {quoted(described.group)}"


def _raised(analysis: Analysis, found: Descriptions, described: Description, about: list[str] | None) -> list[Block]:
    if not (described.raised and len(described.raised.features)):
        return []
    noun = analysis.attribute_noun
    hint = (
        f"The {noun} most clearly higher than in the other {analysis.object_noun}. The difference is in the analysed "
        f"values. An AUC of 1 means no overlap. marker_genes.tsv has up to {MOST_PER_GROUP}."
    )
    columns: list[Column] = [(noun[:-1].capitalize(), "text"), ("Higher by", "number"), ("AUC", "number")]
    columns += [("Description", "detail")] if about else []
    rows = [
        [found.feature_names[at], f"{difference:#.3g}", f"{auc:.2f}", *([about[at]] if about else [])]
        for at, difference, auc in islice(zip(*described.raised, strict=True), MOST_RAISED_SHOWN)
    ]
    return [Text(hint), Listing(f"Raised in {_name(found, described)}", columns, rows)]


def _fold(found: Descriptions, described: Description, number: int, noun: str, raised: list[Block]) -> Folded:
    name, rules = _name(found, described), described.rules
    title = f"{'Markers and rules' if raised else 'Rules'} for {name}"
    if not rules:
        return Folded(title, [*raised, Text(f"No single value tells {name} from the rest.", "finding")])
    blocks: list[Block] = [
        Text(
            f"Where {found.in_words(rule)}: {rule.leaf.inside:,} of its {described.tree.inside:,} {noun}, "
            f"and {rule.leaf.outside:,} of the {described.tree.outside:,} others.",
            "finding",
        )
        for rule in rules[:MOST_RULES]
    ]
    chart = _drawn(
        described.tree, short_labels(found.feature_names, LONGEST_IN_BOX), number, f"Decision tree for {name}"
    )
    blocks += [Figure(f"markers_{number}", chart.title, chart)]
    return Folded(title, [*raised, *blocks], open=number == 1 or len(found.groups) == 2)


def _drawn(root: Node, features: list[str], colour: Colour, title: str) -> Chart:
    """Leaves stand side by side, and each question above the middle of its two answers."""
    boxes: list[tuple[float, int, str, Colour]] = []
    links: list[tuple[float, int, float, int]] = []
    leaves: list[Node] = []

    def place(node: Node, depth: int) -> float:
        if node.feature is None or node.below is None or node.above is None or depth == DEEPEST_DRAWN:
            verdict = "Split further" if node.feature is not None else "In" if node.is_group else "Not in"
            text = "\n".join([verdict, counted(node.inside, "member"), counted(node.outside, "other")])
            boxes.append((len(leaves), depth, text, colour if verdict == "In" else 0))
            leaves.append(node)
            return len(leaves) - 1
        ends = place(node.below, depth + 1), place(node.above, depth + 1)
        middle = sum(ends) / 2
        links.extend((middle, depth, end, depth + 1) for end in ends)
        boxes.append((middle, depth, f"{features[node.feature]}\n> {node.threshold:.15g}?", "ink"))
        return middle

    place(root, 0)
    depth = max(box[1] for box in boxes)
    marks: list[Mark] = [Links(np.array(links, dtype=float))]
    marks += [Labels(np.array([x]), np.array([y]), [text], ink, boxed=True) for x, y, text, ink in boxes]
    across = Axis(limits=(-0.6, len(leaves) - 0.4), hidden=True)
    panel = Panel(across, Axis(limits=(depth + 0.5, -0.4), hidden=True), marks)
    caption = "Yes leads to the right." + (" marker_rules.tsv has the deeper rules." * any(it.below for it in leaves))
    width = PIXELS_PER_LEAF * len(leaves)
    return Chart(title, [panel], height=PIXELS_PER_LEVEL * (depth + 1), least_width=width, caption=caption)
