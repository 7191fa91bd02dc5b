"""The attributes ranked against the noise floor, and who moved where without each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.numbering import UNASSIGNED
from analytics.design import smallest_groups
from analytics.explain.agreement import cross_table
from analytics.explain.influence import JITTER, Influences, Round, grouped_by
from analytics.figures.blocks import Block, Figure, Heading, Listing, Section, Text
from analytics.figures.chart import Axis, Bars, Cells, Chart, Colour, Mark, Panel, Rule
from analytics.figures.display import display_names
from analytics.figures.stored import Views
from analytics.figures.variants import Variants
from analytics.phrases import counted, listed, quoted
from analytics.table import Indices, made_unique

MOST_BARS, MOST_ROWS, MOST_NAMED = 40, 10, 3
MOST_CLUSTERS_CROSSED = 16
MOVES_TOLD, EXAMPLES = 3, 5
PIXELS_PER_BAR, PIXELS_PER_ROW, PIXELS_PER_COLUMN = 18, 30, 46
# Where no round moves this share of the objects, the clusters hold without any one attribute.
FEW = 0.05


class Move(NamedTuple):
    route: str
    objects: int
    examples: str


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found = analysis.findings["influence"]
    assert isinstance(found, Influences)
    noun, by = analysis.object_noun, grouped_by(analysis)
    unit = analysis.attribute_noun[:-1] if by is None else "group"
    method = (
        f"The {noun} were clustered again without each {unit}{f' of {quoted(by)}' if by else ''}. The remaining values "
        f"were not normalized or scaled again. For comparison, the {noun} were clustered "
        f"{len(found.noisy)} times with slight noise ({JITTER:.0%} of the values’ spread), which moved "
        f"up to {counted(max(it.moved for it in found.noisy), noun[:-1])}."
    )
    blocks: list[Block] = [
        Text(_verdict(found, unit, noun), "finding"),
        *(Text(caution, "caution") for caution in _cautions(analysis, found, unit)),
        Text(method),
        Figure("influence", f"Bar chart of how much the clusters change without each {unit}", _ranking(found, unit)),
    ]
    if any(it.moved for it in found.rounds):
        blocks += _Moves(analysis, found).blocks(unit)
    yield Section("influence", "Influence", blocks)


def _verdict(found: Influences, unit: str, noun: str) -> str:
    beyond, total = found.beyond_noise, len(found.objects)
    if not any(it.moved for it in found.rounds):
        return f"No single {unit} matters: the clusters stay the same without any one of them."
    if not beyond:
        return f"No single {unit} matters: leaving one out changes the clusters about as much as slight noise, or less."
    names, top = [found.groups.names[number] for number in beyond], found.rounds[beyond[0]]
    if len(beyond) == 1:
        who = f"Only {quoted(names[0])} matters more than slight noise."
    elif len(beyond) <= MOST_NAMED:
        who = f"{listed(names)} matter more than slight noise."
    else:
        share = "All" if len(beyond) == len(found.rounds) else f"{len(beyond):,} of the"
        who = (
            f"{share} {counted(len(found.rounds), unit)} matter more than slight noise, most of all "
            f"{listed(names[:MOST_NAMED])}."
        )
    effect = f"Without {quoted(names[0])}, {top.moved:,} of the {total:,} {noun} would change cluster."
    slight = max(it.moved for it in found.rounds) < FEW * total
    return f"{who} {effect}" + f" No {unit} moves as many as {FEW:.0%} of them." * slight


def _cautions(analysis: Analysis, found: Influences, unit: str) -> Iterator[str]:
    assert analysis.objects
    if found.floor.moved >= FEW * len(found.objects):
        steadier = " K-Means is usually steadier." * (getattr(analysis.recipe.cluster, "method", "") == "hierarchical")
        yield (f"These clusters shift with very little cause, which can hide what a {unit} does.{steadier}")
    if unit == "sample" and (columns := list(smallest_groups(analysis.objects.attributes))):
        yield (
            "Replicates stand in for each other, so one alone may seem not to matter. To leave them out together, "
            f"name a column such as {quoted(columns[0])} (influence.by)."
        )


def _ranking(found: Influences, unit: str) -> Chart:
    shown, floor, beyond = found.ranked[:MOST_BARS], found.floor.ari, set(found.beyond_noise)
    names, rounds = [found.groups.names[it] for it in shown], [found.rounds[it] for it in shown]
    colours: list[Colour] = ["second" if number in beyond else UNASSIGNED for number in shown]
    hover = [f"{name}: index {it.ari:.3f}, {it.moved:,} moved" for name, it in zip(names, rounds, strict=True)]
    changes = 1 - np.array([it.ari for it in rounds])
    marks: list[Mark] = [Bars(changes, colours, hover=hover), Rule("x", 1 - floor, colour="ink")]
    across = Axis("Change (1 − adjusted Rand index)", limits=(0, 1.05 * max(changes.max(), 1 - floor, 0.1)))
    caption = "0 means the same clusters, and 1 unrelated ones. The dotted line is the most that slight noise did."
    if any(it.ari < floor for it in rounds[len(beyond) :]):
        caption += " A grey bar that passes the line may do so by chance."
    if len(shown) < len(found.rounds):
        caption += f" The first {MOST_BARS} are shown; influence.tsv has all."
    panel = Panel(across, Axis.named(names, down=True), marks)
    height = max(100, PIXELS_PER_BAR * len(shown))
    return Chart(f"Change without each {unit}", [panel], height=height, caption=caption)


class _Moves:
    def __init__(self, analysis: Analysis, found: Influences) -> None:
        assert analysis.objects
        assert analysis.clustering
        assert analysis.silhouettes is not None
        self._found, self._noun, self._full = found, analysis.object_noun, analysis.clustering.labels
        self._names = display_names(analysis.objects.annotation)
        self._typical_first = np.argsort(-analysis.silhouettes, kind="stable")

    def blocks(self, unit: str) -> Iterator[Block]:
        found, noun = self._found, self._noun
        names = made_unique([found.groups.names[number] for number in found.ranked])
        rounds = list(zip(names, (found.rounds[number] for number in found.ranked), strict=True))
        rows = [
            (name, f"{it.ari:.2f}", f"{it.moved:,}", move.route.capitalize(), f"{move.objects:,}", move.examples)
            for name, it in rounds[:MOST_ROWS]
            for move in self._largest(it.labels)[:1]
        ]
        yield Heading(f"Which {noun} moved")
        yield Listing(
            "Largest moves",
            [
                ("Without", "text"),
                ("Adjusted Rand index", "number"),
                ("Moved", "number"),
                ("Largest move", "text"),
                (noun.capitalize(), "number"),
                ("For example", "detail"),
            ],
            rows,
        )
        yield Text(
            f"Choose any {unit} to see its moves; the diagonal counts those that stayed. "
            f"influence_labels.tsv has each {noun[:-1]}’s cluster without it."
        )
        charts = [self._chart(name, it) for name, it in rounds]
        yield Figure("moves", f"Heatmap of the {noun} that moved between clusters", Variants("Without", names, charts))

    def _largest(self, labels: Indices) -> list[Move]:
        """The examples are those that were most at home in the cluster that they left."""
        movers = self._typical_first[(labels != self._full)[self._typical_first]]
        width = int(labels.max()) + 1
        routes = self._full[movers] * width + labels[movers]
        taken, counts = np.unique(routes, return_counts=True)
        return [
            Move(
                " to ".join(map(self._cluster, divmod(int(taken[place]), width))),
                int(counts[place]),
                ", ".join(self._names[movers[routes == taken[place]][:EXAMPLES]]),
            )
            for place in np.argsort(-counts, kind="stable")[:MOVES_TOLD]
        ]

    def _cluster(self, number: int, word: str = "cluster ") -> str:
        return "unassigned" if number == UNASSIGNED else f"{'new ' * int(number > self._full.max())}{word}{number}"

    def _chart(self, name: str, without: Round) -> Chart:
        table = cross_table(self._full, without.labels)
        moved = table.copy()
        np.fill_diagonal(moved, 0)
        rows, columns = (_busiest(table.sum(axis=axis), moved.sum(axis=axis)) for axis in (1, 0))
        shown = np.ix_(rows, columns)
        texts = [[f"{count:,}" if count else "" for count in row] for row in table[shown].tolist()]
        shares = np.round(100 * moved[shown] / table.sum(axis=1)[rows, None], 1)
        cells = Cells(shares, "% moved", "shades", (0, 100), texts)
        across = Axis.named([self._cluster(it, "") for it in columns], "To cluster")
        down = Axis.named([self._cluster(it, "") for it in rows], "From cluster", down=True)
        told = [
            f"From {move.route}: {counted(move.objects, self._noun[:-1])} ({move.examples}"
            f"{', …' * (move.objects > EXAMPLES)})."
            for move in self._largest(without.labels)
        ]
        caption = " ".join(told) or "Nothing moved."
        if len(rows) < np.count_nonzero(table.any(axis=1)) or len(columns) < np.count_nonzero(table.any(axis=0)):
            caption += " Only the clusters with the most moves are shown."
        return Chart(
            f"Moves without {name}",
            [Panel(across, down, [cells])],
            height=max(150, PIXELS_PER_ROW * len(rows)),
            least_width=PIXELS_PER_COLUMN * (len(columns) + 3),
            caption=caption,
        )


def _busiest(sizes: Indices, moves: Indices) -> Indices:
    present = np.flatnonzero(sizes)
    return np.sort(present[np.argsort(-moves[present], kind="stable")[:MOST_CLUSTERS_CROSSED]])
