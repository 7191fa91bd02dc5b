"""The reductions: ranked side by side, and then each with the plots that go with it."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.design import classes_of
from analytics.figures.blocks import Block, Figure, Folded, Heading, Listing, Section, Text
from analytics.figures.chart import Axis, Bars, Chart, Line, Panel, Points
from analytics.figures.display import display_names, short_labels
from analytics.figures.grid import OBJECTS, Cloud
from analytics.figures.ranking import RankedMap, Ranking
from analytics.figures.scatter import Attributes, Scatter
from analytics.figures.stored import Views
from analytics.objects import Objects
from analytics.recipe.reduce import METHODS
from analytics.reduce.dispatch import best_of, separation
from analytics.reduce.embedding import Embedding, with_columns
from analytics.reduce.pca import principal_components
from analytics.sections.axes import drawn_axes
from analytics.sections.clouds import object_cloud
from analytics.table import Indices, Matrix

MOST_IN_THUMBNAIL = 1500
# Ranking by an annotation other than the label is only a guide, and is not worth every pair of a transcriptome.
MOST_SCORED = 4000
MOST_AXES_LISTED = 10
TOP_ATTRIBUTES = 8
FEWEST_IN_SCREE = 12


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    objects = analysis.objects
    if objects is None or not (embeddings := analysis.embeddings or _plain_pca(analysis, objects)):
        return
    cloud = object_cloud(analysis, views)
    each = {method: list(_one_map(analysis, objects, method, embedding)) for method, embedding in embeddings.items()}
    if len(each) == 1:
        yield from (Section("maps", METHODS[method].title(), blocks) for method, blocks in each.items())
        return
    best = best_of(embeddings)
    folds = [
        Folded(METHODS[method].title(), each[method], method == best)
        for method in sorted(each, key=lambda it: it != best)
    ]
    yield Section("maps", "Maps", [*_compared(analysis, cloud), *folds])


def _plain_pca(analysis: Analysis, objects: Objects) -> dict[str, Embedding]:
    """Clusters are shown on a map even where the recipe asks for none."""
    count, attributes = objects.points.shape
    if count < 2 or analysis.reading.table.kind == "distances":
        return {}
    return {"pca": principal_components(objects.points, min(2, count - 1, attributes))}


def _compared(analysis: Analysis, cloud: Cloud) -> Iterator[Block]:
    shuffled = np.random.default_rng(analysis.recipe.seed).permutation(len(cloud.names))
    scored, drawn = np.sort(shuffled[:MOST_SCORED]), np.sort(shuffled[:MOST_IN_THUMBNAIL])
    labelled = analysis.classes is not None and bool(classes_of(analysis.classes)[1].max() > 0)
    labels = [it for it in cloud.colourings if it.classes and len(it.classes) > 1]
    maps = []
    for method, embedding in analysis.embeddings.items():
        scores = [embedding.facts["silhouette"]] if labelled else []
        scores += [_separation(embedding.coordinates[scored], it.values[scored]) for it in labels[len(scores) :]]
        trust = embedding.facts["trustworthiness"] or 0
        axes = embedding.coordinates.shape[1]
        title = METHODS[method].title() + f" (scored on {axes} axes)" * (axes > 2)
        maps.append(RankedMap(title, drawn_axes(method, embedding)[0][:, :2], trust, scores))
    hint = "Both scores reach 1 at best. Any map loses something, so believe what several of them agree on."
    if len(drawn) < len(shuffled):
        hint += f" These small maps show {len(drawn):,} random {analysis.object_noun}."
    if len(scored) < len(shuffled) and len(labels) > labelled:
        hint += f" Ranking by anything but the known classes uses {len(scored):,}."
    yield Text(hint)
    ranking = Ranking(OBJECTS, drawn, maps, [it.name for it in labels], labelled)
    yield Figure("maps", "Small scatter plots of every map, the best first", ranking)


def _separation(coordinates: Matrix, codes: Indices) -> float:
    """A sample may lack some of the classes."""
    present, renumbered = np.unique(codes, return_inverse=True)
    return separation(coordinates, renumbered - (present[0] < 0)) or 0


def _one_map(analysis: Analysis, objects: Objects, method: str, embedding: Embedding) -> Iterator[Block]:
    coordinates, axes = drawn_axes(method, embedding)
    attributes = None
    for places in embedding.by_attribute.values():
        names = display_names(objects.attributes).tolist()
        attributes = Attributes(analysis.attribute_noun, names, with_columns(places, len(axes)), arrows=method == "pca")
    yield Text(METHODS[method].how_to_read.format(objects=analysis.object_noun))
    if scores := _scores(embedding):
        yield Text(scores, "finding")
    scatter = Scatter(METHODS[method].title(), OBJECTS, coordinates, axes, METHODS[method].is_to_scale, attributes)
    yield Figure(method, f"Scatter plot by {METHODS[method].title()}", scatter)
    if attributes:
        yield from _what_axes_hold(method, embedding, axes, attributes)
    if method == "pca":
        yield _scree(analysis, objects.points, embedding)
    if embedding.shepard is not None:
        yield from _shepard(method, embedding.shepard)


def _scores(embedding: Embedding) -> str:
    names = {
        "trustworthiness": "Trustworthiness",
        "silhouette": "Silhouette of the known classes",
        "stress": "Kruskal’s stress",
        "sstress": "Takane’s SStress",
    }
    return " ".join(f"{name}: {value:.3f}." for key, name in names.items() if (value := embedding.facts.get(key)))


def _what_axes_hold(method: str, embedding: Embedding, axes: list[str], attributes: Attributes) -> Iterator[Block]:
    shares, what = 100 * np.array(embedding.facts["explained"]), "inertia" if method == "ca" else "variance"
    names = [axis.partition(" (")[0] for axis in axes[: len(shares)]]
    labels, rows = short_labels(attributes.names), []
    for name, share, total, weights in zip(
        names[:MOST_AXES_LISTED], shares, shares.cumsum(), attributes.coordinates.T, strict=False
    ):
        order = np.argsort(weights, kind="stable")
        ends = [order[weights[order] > 0][::-1], order[weights[order] < 0]]
        tops = [", ".join(labels[it] for it in end[:TOP_ATTRIBUTES]) for end in ends]
        rows.append([name, f"{share:.1f}%", f"{total:.1f}%", *tops])
    yield Heading("What the axes hold")
    yield Listing(
        f"The axes of {METHODS[method].title()}",
        [
            ("Axis", "text"),
            (what.capitalize(), "number"),
            ("Running total", "number"),
            (f"{attributes.noun.capitalize()} at the high end", "detail"),
            ("At the low end", "detail"),
        ],
        rows,
    )


def _scree(analysis: Analysis, points: Matrix, pca: Embedding) -> Figure:
    """The elbow shows only among more components than a map keeps."""
    wanted = min(FEWEST_IN_SCREE, len(points) - 1, points.shape[1])
    if pca.coordinates.shape[1] < wanted:
        standardize = any(getattr(options, "standardize", False) for options in analysis.recipe.reduce)
        pca = principal_components(points, wanted, standardize=standardize)
    shares = 100 * np.array(pca.facts["explained"])
    total = Line(np.arange(len(shares)), shares.cumsum(), "second", "Running total", dots=True)
    across = Axis.named([f"PC{number}" for number in range(1, len(shares) + 1)])
    panel = Panel(across, Axis("% of the variance"), [Bars(shares, name="Each component"), total])
    return Figure("scree", "Scree plot of each component’s share", Chart("Scree plot", [panel], height=200))


def _shepard(method: str, pairs: Matrix) -> Iterator[Block]:
    given, aimed, mapped = pairs.T
    marks = [Points(given, mapped, size=4, name="A pair"), Line(given, aimed, "second", "A perfect map")]
    panel = Panel(Axis("Distance in the data"), Axis("Distance on the map"), marks)  # type: ignore[arg-type]
    yield Heading("Shepard plot")
    yield Text(
        "The closer the pairs keep to the line, the truer the map. A stress under 0.1 is good, and over 0.2 poor."
    )
    yield Figure(f"{method}_shepard", "Distances on the map against those in the data", Chart("Shepard plot", [panel]))
