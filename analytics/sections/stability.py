"""How often each cluster came back after resampling, and which ones to trust."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.explain.stability import DOUBTFUL, DRAWN, HIGHLY_STABLE, STABLE, Recovery
from analytics.figures.blocks import Block, Figure, Section, Text
from analytics.figures.chart import Axis, Bars, Chart, Colour, Mark, Panel, Rule
from analytics.figures.stored import Views
from analytics.phrases import counted, joined
from analytics.table import Indices, Mask

MOST_BARS = 60
MOST_NAMED = 12
# Below this size a cluster is missing from one resample in twenty or more.
SMALL = 4


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found, noun = analysis.findings["stability"], analysis.object_noun
    assert isinstance(found, Recovery)
    assert analysis.clustering
    sizes = analysis.clustering.sizes
    method = (
        f"The {noun} were resampled and clustered again {counted(len(found.indices), 'time')}. A cluster’s Jaccard "
        "index is its mean overlap with the new cluster most like it: 1 if it always comes back whole."
    )
    caution = "A stable cluster need not stand apart: a smooth gradient can be cut in the same place every time."
    if (sizes < SMALL).any():
        caution += (
            f" A cluster of under {SMALL} {noun} scores low by chance: a resample holds only {DRAWN:.0%} of them."
        )
    blocks: list[Block] = [
        Text(_verdict(found), "finding"),
        Text(method),
        Figure("stability", "Bar chart of each cluster’s stability", _chart(found, sizes, noun)),
        Text(caution, "caution"),
    ]
    yield Section("stability", "Stability", blocks)


def _verdict(found: Recovery) -> str:
    stable, unstable = found.jaccard >= STABLE, found.jaccard < DOUBTFUL
    if stable.all():
        return "Every cluster is stable: each comes back after resampling."
    if unstable.all():
        return "No cluster is stable: do not trust any of them. Try fewer clusters, or another method."
    sentences = [f"You can trust {_named(stable)} to come back." if stable.any() else "No cluster is stable."]
    if (doubtful := ~stable & ~unstable).any():
        sentences.append(f"There is a pattern in {_named(doubtful)}, but the exact members are in doubt.")
    if unstable.any():
        sentences.append(f"Do not trust {_named(unstable)}.")
    return " ".join(sentences)


def _named(chosen: Mask) -> str:
    numbers = [str(number) for number in np.flatnonzero(chosen) + 1]
    if len(numbers) > MOST_NAMED:
        numbers[MOST_NAMED:] = [f"{len(numbers) - MOST_NAMED:,} more"]
    return f"cluster{'s' * (len(numbers) > 1)} {joined(numbers)}"


def _chart(found: Recovery, sizes: Indices, noun: str) -> Chart:
    jaccard = found.jaccard[:MOST_BARS]
    numbers: list[Colour] = list(range(1, len(jaccard) + 1))
    hover = [
        f"Cluster {number} ({counted(size, noun[:-1])}): {index:.2f}; dissolved in {lost} of {len(found.indices)}"
        for number, size, index, lost in zip(numbers, sizes, jaccard, found.dissolved, strict=False)
    ]
    marks: list[Mark] = [
        Bars(jaccard, numbers, hover=hover),
        Rule("y", DOUBTFUL, colour="warning"),
        Rule("y", STABLE, colour="ink"),
        Rule("y", HIGHLY_STABLE),
    ]
    caption = (
        f"From the lowest line up: a pattern with doubtful members ({DOUBTFUL}), stable ({STABLE}), highly stable "
        f"({HIGHLY_STABLE})."
    )
    if len(sizes) > MOST_BARS:
        caption += f" The {MOST_BARS} largest clusters are shown; stability.tsv has all."
    panel = Panel(Axis.named(list(map(str, numbers)), "Cluster"), Axis("Mean Jaccard index", limits=(0, 1)), marks)
    return Chart("Cluster stability", [panel], caption=caption)
