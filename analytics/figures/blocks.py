"""What a section of the result page is made of. Any text is plain text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from analytics.figures.chart import Chart, Choices
from analytics.figures.heatmap import FURTHEST_CUT, Window
from analytics.figures.stored import Stored, Views

# A table's heading, and the style of the cells under it.
type Column = tuple[str, Literal["text", "number", "cluster", "bar", "detail"]]


class Source(Protocol):
    """A Chart, or something Stored that makes one as the reader chooses. It may slice arrays, but not compute."""

    @property
    def room(self) -> int:
        """The pixels that it takes on the page before the reader has chosen anything."""

    def chart(self, views: Views, choices: Choices) -> Chart | Window: ...


@dataclass(frozen=True)
class Heading(Stored):
    text: str


@dataclass(frozen=True)
class Text(Stored):
    """A `finding` says what came out, a `hint` how to read it, and a `caution` what not to conclude."""

    text: str
    tone: Literal["finding", "hint", "caution"] = "hint"


@dataclass(frozen=True)
class Figure(Stored):
    """`name` is in its address and names its files: letters, digits and underscores. `label` describes it in words."""

    name: str
    label: str
    source: Source | None
    # The pixels that the page keeps free for it, so that nothing jumps when it is drawn.
    room: int = 0


@dataclass(frozen=True)
class Listing(Stored):
    """A table. Each column has a heading and a style.

    A `cluster` cell is a cluster's number, and a `bar` cell a percentage of the width; `detail` is small and wraps.
    """

    label: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str | int]]
    # The name under which a LongTable is kept, of which these are the first rows.
    more_in: str = ""
    # Whether each row, which starts with a cluster, offers to select that cluster's members.
    selects: bool = False

    @property
    def styled_rows(self) -> list[list[tuple[str | int, str]]]:
        return [[(cell, style) for cell, (_, style) in zip(row, self.columns, strict=True)] for row in self.rows]


@dataclass(frozen=True)
class Offer(Stored):
    """A button with which the job's submitter starts another job. It exists only on the site."""

    route: str
    label: str


@dataclass(frozen=True)
class Folded(Stored):
    title: str
    blocks: Sequence[Block]
    open: bool = False


@dataclass(frozen=True)
class Explorer(Stored):
    """The heatmap and a gene's profile, with the search and the selection. A tree can be cut up to `largest_k`."""

    blocks: Sequence[Figure]
    noun: str
    of_genes: bool
    k: int
    largest_k: int

    @property
    def slider_end(self) -> int:
        """Short enough for single steps to be easy, and past the job's own k."""
        return min(self.largest_k, max(FURTHEST_CUT, 2 * self.k))


@dataclass(frozen=True)
class Methods(Stored):
    """A paragraph to copy, whose numbers in brackets count the `references` from 1."""

    paragraph: str
    references: Sequence[str]

    @property
    def numbered(self) -> list[str]:
        return [f"{number}. {reference}" for number, reference in enumerate(self.references, 1)]

    @property
    def as_text(self) -> str:
        return "\n\n".join(filter(None, [self.paragraph, "\n".join(self.numbered)]))


type Block = Heading | Text | Figure | Listing | Folded | Explorer | Methods | Offer


@dataclass(frozen=True)
class Section(Stored):
    """`name` is its anchor on the page."""

    name: str
    title: str
    blocks: Sequence[Block]


def figures_in(parts: Iterable[Section | Block]) -> Iterator[Figure]:
    for part in parts:
        if isinstance(part, Figure):
            yield part
        elif isinstance(part, Section | Folded | Explorer):
            yield from figures_in(part.blocks)
