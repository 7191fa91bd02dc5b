"""Whether the clusters are real, and how many there are."""

from collections.abc import Iterator

import numpy as np

from analytics.analysis import Analysis
from analytics.cluster.bandwidth import BandwidthScan
from analytics.cluster.clustering import Clustering
from analytics.cluster.survey import Survey
from analytics.figures.blocks import Block, Figure, Folded, Heading, Listing, Section, Text
from analytics.figures.chart import Axis, Chart, Line, Mark, Panel, Points, Rule
from analytics.figures.stored import Views
from analytics.phrases import counted
from analytics.sections.clusters import shown_clusters
from analytics.table import Indices, Vector

SILHOUETTES_DRAWN = 1200
MOST_IN_LEGEND = 20


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    clustering, widths, survey = analysis.clustering, analysis.silhouettes, analysis.survey
    if clustering is None or widths is None:
        return
    noun, blocks = analysis.object_noun, list[Block]()
    if survey:
        blocks.append(Text(survey.verdict(noun), "finding" if survey.structure == "clear" else "caution"))
        blocks += _quick_check(survey, clustering, noun) if survey.k is None else _choice(survey, clustering, noun)
    if clustering.bandwidths:
        blocks += _bandwidths(clustering.bandwidths, clustering, survey, noun)
    if len(clustering.sizes) > 1:
        blocks += _silhouettes(analysis, clustering.labels, widths)
    if blocks:
        yield Section("judgement", "Are the clusters real?", blocks)


def _choice(survey: Survey, clustering: Clustering, noun: str) -> Iterator[Block]:
    yield Heading("How many clusters")
    if survey.k == 1:
        sentence = f"All {noun} were left in one cluster. To divide them anyway, give a number of clusters."
    else:
        sentence = f"The {noun} divide best into {survey.k} clusters."
        if survey.scan.gap[-1] > survey.scan.gap[len(clustering.sizes) - 1] + survey.scan.gap_error[-1]:
            sentence += " The gap keeps rising beyond that, so take it as a starting point, not as the one true number."
    if survey.finer:
        *others, last = map(str, survey.finer)
        finer = " or ".join(filter(None, [", ".join(others), last]))
        sentence += f" A finer division into {finer} is worth a look: run again with that number of clusters."
    yield Text(sentence, "finding")
    yield from _curves(survey, clustering, noun)


def _quick_check(survey: Survey, clustering: Clustering, noun: str) -> Iterator[Block]:
    scope = f"This judges the {noun} as a whole, not this division of them. " * survey.has_clusters
    missed = "A small cluster can escape this quick check. " * (not survey.has_clusters)
    closer = "For a closer look, run K-Means or hierarchical clustering with the number of clusters set to auto."
    yield Text(scope + missed + closer)
    yield Folded("The comparison with noise", list(_curves(survey, clustering, noun)), open=not survey.has_clusters)


def _curves(survey: Survey, clustering: Clustering, noun: str) -> Iterator[Block]:
    scan, k = survey.scan, len(clustering.sizes)
    ks, across = scan.ks, Axis("Number of clusters", whole=True)
    noise, band, gap, error = scan.noise_silhouette[1:], 3 * scan.noise_deviation[1:], scan.gap, scan.gap_error
    own = noun.capitalize()
    chosen: list[Mark] = [Rule("x", k, f"k = {k}")] if k <= ks[-1] else []
    silhouettes: list[Mark] = [
        Line(ks[1:], noise, "muted", "Noise", low=noise - band, high=noise + band, dashed=True),
        Line(ks[1:], scan.table.silhouette[1:], name=own, dots=True),
    ]
    if survey.finer:
        finer = np.array(survey.finer)
        silhouettes.append(
            Points(finer, scan.table.silhouette[finer - 1], colour="second", name="Worth a look", size=12)
        )
    panels = [
        Panel(across, Axis("Spread within clusters"), [Line(ks, scan.table.spread, dots=True), *chosen], "Elbow"),
        Panel(across, Axis("Mean silhouette"), [*silhouettes, *chosen], "Silhouette"),
        Panel(across, Axis("Gap"), [Line(ks, gap, low=gap - error, high=gap + error, dots=True), *chosen], "Gap"),
    ]
    caption = f"From {'all' if scan.objects == len(clustering.labels) else 'a random'} {scan.objects:,} {noun}"
    caption += ", clustered by Ward's linkage." if survey.k is None else "."
    if scan.options.metric == "given":
        caption += " They were given coordinates that reproduce their distances as closely as possible."
    yield Text(
        "A good number of clusters shows as a bend in the elbow curve, a silhouette well above the grey band that "
        "noise reaches, and a peak in the gap. A gap that keeps rising means groups within groups, or a gradual change."
    )
    chart = Chart("Choice of the number of clusters", panels, columns=3, height=220, caption=caption)
    yield Figure("choice_of_k", "Elbow, silhouette and gap curves by the number of clusters", chart)


def _bandwidths(scan: BandwidthScan, clustering: Clustering, survey: Survey | None, noun: str) -> Iterator[Block]:
    bandwidth, k = clustering.facts["bandwidth"], len(clustering.sizes)
    yield Heading("How many clusters")
    chosen = f"The bandwidth was set to {bandwidth:.3g}, which gives {counted(k, 'cluster')}."
    if survey and not survey.has_clusters and k > 1:
        why = f"The automatic bandwidth divides any table, and these {noun} form no clusters"
        yield Text(f"{chosen} {why}, so the number of clusters means nothing.", "caution")
    else:
        yield Text(chosen, "finding")
    yield Text(
        f"A bandwidth is usable if no cluster takes over 80% of the {noun} and few are left in tiny clusters. The "
        "steadiest of those is chosen. For more and finer clusters, run again with a smaller one."
    )
    usable = scan.faults == 0
    marks: list[Mark] = [Line(scan.bandwidths, scan.clusters, "muted")]
    marks += [
        Points(scan.bandwidths[which], scan.clusters[which], colour=colour, name=name)
        for which, colour, name in ((usable, "main", "Usable"), (~usable, "muted", "One lump, or tiny clusters"))
        if which.any()
    ]
    marks += [Rule("x", bandwidth), Points(np.array([bandwidth]), np.array([k]), None, "second", "Chosen", size=12)]
    sampled = f"The curve is from a random {scan.objects:,} {noun}, and the chosen point from all of them."
    panel = Panel(Axis("Bandwidth"), Axis("Number of clusters", log=True), marks)
    chart = Chart("Clusters by bandwidth", [panel], caption=sampled * (scan.objects < len(clustering.labels)))
    yield Figure("bandwidths", "The number of clusters against the bandwidth", chart)


def _silhouettes(analysis: Analysis, labels: Indices, widths: Vector) -> Iterator[Block]:
    noun, mean = analysis.object_noun, float(np.nanmean(widths))
    misplaced = np.count_nonzero(widths < 0) / np.count_nonzero(labels)
    yield Heading("Silhouettes")
    yield Text(
        f"The mean silhouette is {mean:z.2f}. {misplaced:.0%} of the clustered {noun} are below 0: closer to another "
        "cluster than to their own.",
        "finding",
    )
    yield Figure("silhouettes", "Silhouettes, cluster by cluster", _silhouette_chart(labels, widths, mean, noun))
    if indices := analysis.indices:
        rows = [
            ["Calinski-Harabasz", f"{indices.calinski_harabasz:,.1f}", "Higher is better"],
            ["Davies-Bouldin", f"{indices.davies_bouldin:.2f}", "Lower is better"],
        ]
        yield Text("These indices have no pass mark. Use them to compare clusterings of the same table.")
        yield Listing("Indices", [("Index", "text"), ("Value", "number"), ("How to read it", "text")], rows)


def _silhouette_chart(labels: Indices, widths: Vector, mean: float, noun: str) -> Chart:
    """Each cluster is a block as wide as it is large, outlined by evenly spaced members from the best to the worst."""
    shown, step = shown_clusters(labels), np.count_nonzero(labels) / SILHOUETTES_DRAWN
    marks, start = list[Mark](), 0
    for number in shown:
        falling = np.sort(widths[labels == number])[::-1]
        ranks = np.linspace(0, len(falling) - 1, min(len(falling), 2 + int(len(falling) / step))).round().astype(int)
        # Both edges of each member, so that a cluster of one has a width too.
        x, y = (start + ranks[:, None] + np.array([0, 1])).ravel(), falling[ranks].repeat(2)
        name = f"Cluster {number}" * (len(shown) <= MOST_IN_LEGEND)
        marks.append(Line(x, y, number, name, low=np.minimum(y, 0), high=np.maximum(y, 0)))
        start += len(falling)
    across = Axis(f"{noun.capitalize()}, by cluster and then by silhouette", limits=(0, start), whole=True)
    caption = f"The {len(shown)} largest clusters are shown." if len(shown) < labels.max() else ""
    # Always up to 1: stretched to fill the panel, noise would look like clusters.
    up = Axis("Silhouette", limits=(min(float(np.nanmin(widths)), 0) - 0.05, 1))
    return Chart("Silhouettes", [Panel(across, up, [*marks, Rule("y", mean, "Mean")])], caption=caption)
