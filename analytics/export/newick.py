"""The tree as Newick text. Loops, since a tree can be as deep as it has leaves."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from analytics.export.finished import Finished


def write_newick(result: Finished, target: Path) -> None:
    names = [row[0] for row in islice(result.rows("clusters"), 1, None)]
    merges = [(int(row[1]), int(row[2]), float(row[3])) for row in islice(result.rows("tree"), 1, None)]
    target.write_text("".join(newick(names, merges)), encoding="utf-8")


def newick(names: Sequence[str], merges: Sequence[tuple[int, int, float]]) -> Iterator[str]:
    """A merge that lies below one of its branches is raised to it, so that no length is negative."""
    heights = [0.0] * len(names)
    for left, right, height in merges:
        heights.append(max(height, heights[left], heights[right]))
    waiting: list[int | str] = [";\n", len(heights) - 1]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node < len(names):
            yield _label(names[node])
        else:
            left, right, _ = merges[node - len(names)]
            to_left, to_right = heights[node] - heights[left], heights[node] - heights[right]
            waiting += [f":{to_right:.12g})", right, f":{to_left:.12g},", left, "("]


def _label(name: str) -> str:
    """Newick allows no line break in a name."""
    return "'" + re.sub(r"[\r\n]+", " ", name).replace("'", "''") + "'"
