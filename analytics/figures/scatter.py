"""Objects on a map, on the axes and in the colours that the reader picks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analytics.figures.chart import Axis, Chart, Choices, Control, Links, Mark, Panel, Points, room_for
from analytics.figures.display import short_labels
from analytics.figures.grid import GRID, OBJECTS, Cloud, Colouring, Grid
from analytics.figures.labels import uncrowded
from analytics.figures.stored import Stored, Views

MOST_IN_LEGEND = 40
LONGEST_IN_LEGEND = 32
MOST_ARROWS = 12
MOST_NAMED = 100
MOST_ATTRIBUTES = 5000
# Up to this many objects have their names beside them unasked.
FEW_OBJECTS = 30
HEIGHT = 460
SHOWN = ("Shown", "Hidden")


@dataclass(frozen=True)
class Attributes(Stored):
    """The table's other side on the same map: as a biplot's arrows, on request, or else as points."""

    noun: str
    names: Sequence[str]
    coordinates: np.ndarray
    arrows: bool


@dataclass(frozen=True)
class Scatter(Stored):
    """`cloud` is the name under which the Cloud is kept. The `marked` objects are named in the warning colour."""

    title: str
    cloud: str
    coordinates: np.ndarray
    axes: Sequence[str]
    equal: bool = False
    attributes: Attributes | None = None
    marked: Sequence[int] = ()

    room = room_for(HEIGHT)

    def chart(self, views: Views, choices: Choices) -> Chart:
        cloud: Cloud = views.load(self.cloud)
        colourings = [*self._expression(views, choices.get("gene", "")), *cloud.colourings]
        colour = Control.of("colour", "Colour by", [it.name for it in colourings] or ["Nothing"], choices)
        directions, shown = self._directions(choices)
        places, controls = self.coordinates[:, shown], [colour, *directions]
        colouring = colourings[colour.place] if colourings else None
        marks = coloured_points(places, np.arange(len(places)), cloud.names, colouring)
        extent = np.ptp(places, axis=0)
        if self.equal:
            extent = np.array([4 / 3, 1]) * max(extent[0] * 3 / 4, extent[1])
        if attributes := self.attributes:
            controls += [overlay := self._overlay_control(attributes, choices)]
            if overlay.chosen == "Shown" and attributes.arrows and len(shown) == 2:
                marks = [*marks, *_arrows(attributes, shown, places, extent)]
            elif overlay.chosen == "Shown" and not attributes.arrows:
                marks = _among_attributes(marks, attributes, shown, extent)
        named, ink = list(self.marked), "warning"
        if len(places) <= MOST_NAMED:
            naming = Control.of("names", "Names", SHOWN, choices, int(bool(named) or len(places) > FEW_OBJECTS))
            controls += [naming]
            named, ink = (list(range(len(places))), "ink") if naming.chosen == "Shown" else (named, ink)
        if named and len(shown) == 2:
            names = short_labels(cloud.names)
            marks += [uncrowded(places[named], [names[it] for it in named], extent, ink)]
        x, y, *z = (Axis(self.axes[axis]) for axis in shown)
        panel = Panel(x, y, marks, z=next(iter(z), None), equal=self.equal)
        return Chart(self.title, [panel], height=HEIGHT, controls=controls, selectable=self.cloud == OBJECTS)

    def _expression(self, views: Views, gene_id: str) -> list[Colouring]:
        if self.cloud != OBJECTS or not gene_id:
            return []
        grid: Grid = views.load(GRID)
        if grid.genes.grouped or not (found := grid.find_gene(views, gene_id)):
            return []
        return [Colouring(f"Expression of {found[1]}", grid.as_analysed(np.array(found[:1]))[0])]

    def _directions(self, choices: Choices) -> tuple[list[Control], list[int]]:
        names = [axis.partition(" (")[0] for axis in self.axes]
        across, up = Control.of("x", "Across", names, choices), Control.of("y", "Up", names, choices, 1)
        if len(names) == 2:
            return [], [0, 1]
        depth = Control.of("z", "Depth", [*names, "None"], choices, 2 if len(names) == 3 else -1)
        return [across, up, depth], [it.place for it in (across, up, depth) if it.chosen != "None"]

    def _overlay_control(self, attributes: Attributes, choices: Choices) -> Control:
        title = f"Biplot of the {attributes.noun}" if attributes.arrows else attributes.noun.capitalize()
        return Control.of("attributes", title, SHOWN, choices, int(attributes.arrows))


def coloured_points(
    places: np.ndarray, members: np.ndarray, names: Sequence[str] | None, colouring: Colouring | None, size: float = 13
) -> list[Mark]:
    """The `members` among all `places`, one mark per class. Without `names` they are only a picture."""
    size = max(size / 4, size * (1 - np.log10(len(members)) / 5.4))

    def points(some: np.ndarray, **look: object) -> Points:
        known = {} if names is None else {"hover": [names[it] for it in some.tolist()], "members": some}
        return Points(*places[some].T, size=size, **known, **look)  # type: ignore[arg-type,misc]

    if colouring is None:
        return [points(members)]
    values = colouring.values[members]
    if colouring.classes is None:
        absent = np.isnan(values)
        rest = [points(members[absent], colour=0)] if absent.any() else []
        return [*rest, points(members[~absent], values=values[~absent], name=colouring.name)]
    labels = [*short_labels(colouring.classes, LONGEST_IN_LEGEND), colouring.unclassed]
    # Past what colours can tell apart, the remaining classes share one.
    if len(colouring.classes) > MOST_IN_LEGEND:
        values, labels[-1] = np.where(values < MOST_IN_LEGEND, values, -1), "Others"
    codes = np.unique(values).tolist()
    return [points(members[values == code], colour=colouring.colour_of(code), name=labels[code]) for code in codes]


def _farthest(places: np.ndarray, most: int) -> np.ndarray:
    return np.argsort(-(places**2).sum(axis=1), kind="stable")[:most]


def _arrows(attributes: Attributes, shown: list[int], places: np.ndarray, extent: np.ndarray) -> list[Mark]:
    strongest = _farthest(attributes.coordinates[:, shown], MOST_ARROWS)
    tips = attributes.coordinates[strongest][:, shown]
    with np.errstate(divide="ignore", invalid="ignore"):
        room = np.abs(places).max(axis=0) / np.abs(tips).max(axis=0)
    tips = tips * 0.9 * min(room[np.isfinite(room) & (room > 0)], default=1)
    names = [attributes.names[it] for it in strongest]
    return [Links(np.hstack([np.zeros_like(tips), tips]), "ink", arrows=True), uncrowded(tips, names, extent)]


def _among_attributes(marks: list[Mark], attributes: Attributes, shown: list[int], extent: np.ndarray) -> list[Mark]:
    """A few attributes stand out in front of the objects; thousands lie faintly behind them."""
    drawn = _farthest(attributes.coordinates[:, shown], MOST_ATTRIBUTES)
    places, names = attributes.coordinates[drawn][:, shown], [attributes.names[it] for it in drawn]
    few = len(drawn) <= MOST_NAMED
    look = {"colour": "ink", "size": 9} if few else {"colour": 0, "size": 4}
    points = Points(*places.T, name=attributes.noun.capitalize(), hover=names, **look)  # type: ignore[misc]
    named = MOST_NAMED if few else MOST_ARROWS
    extent = np.maximum(extent[:2], np.ptp(places[:, :2], axis=0))
    labels = [uncrowded(places[:named], names[:named], extent)] if len(shown) == 2 else []
    return [*marks, points, *labels] if few else [points, *marks, *labels]
