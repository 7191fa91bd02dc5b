"""The analysed table as a result keeps it for exploring: genes by samples, with each side's order and tree."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.figures.stored import Stored, Views

# The names under which the Grid, and the Clouds of its two sides, are kept.
GRID, OBJECTS, ATTRIBUTES = "grid", "objects", "attributes"


@dataclass(frozen=True)
class Colouring(Stored):
    """With `classes`, each value is a class's place among them, or −1 for `unclassed`. Without, it is a quantity."""

    name: str
    values: np.ndarray
    classes: Sequence[str] | None = None
    unclassed: str = "Not given"
    first_colour: int = 1

    def colour_of(self, code: int) -> int:
        return 0 if code < 0 else self.first_colour + code


@dataclass(frozen=True)
class Cloud(Stored):
    """Genes or samples in input order, with what they are called and can be coloured by."""

    ids: Sequence[str]
    names: Sequence[str]
    colourings: Sequence[Colouring]


@dataclass(frozen=True)
class Dendrogram(Stored):
    """A row per merge, in order. `spans` has its first place, the place where its second branch starts, and its end.

    `joints` has the place and height of each of its two branches, and then its own height.
    """

    spans: np.ndarray
    joints: np.ndarray


@dataclass(frozen=True)
class Side(Stored):
    """`order` has the member at each place. `cloud` is where their names are kept, since most views need none."""

    noun: str
    cloud: str
    order: np.ndarray
    tracks: Sequence[Colouring]
    dendrogram: Dendrogram | None = None
    # Whether these are the objects that were grouped. If they were clustered, the first track has the clusters.
    grouped: bool = False
    k: int = 0
    # The members in the order of their times, if they are the samples of a time course.
    in_time: np.ndarray | None = None


@dataclass(frozen=True)
class Grid(Stored):
    """`values` has a row per place of the genes, less that gene's mean and over its deviation, and a column per sample.

    `means` and `deviations` are by place too. `limits` hold nearly all values as they were analysed.
    """

    values: np.ndarray
    means: np.ndarray
    deviations: np.ndarray
    limits: tuple[float, float]
    unit: str
    genes: Side
    samples: Side
    # Whether a row is best read against its own mean, which is not so for distances.
    relative: bool = True

    @property
    def objects(self) -> Side:
        return self.genes if self.genes.grouped else self.samples

    def as_analysed(self, places: np.ndarray | slice) -> np.ndarray:
        return self.values[places] * self.deviations[places, None] + self.means[places, None]

    def find_gene(self, views: Views, gene_id: str) -> tuple[int, str] | None:
        """Its place and its name."""
        cloud: Cloud = views.load(self.genes.cloud)
        if gene_id not in cloud.ids:
            return None
        member = cloud.ids.index(gene_id)
        return int(np.flatnonzero(self.genes.order == member)[0]), cloud.names[member]
