"""The gene sets that each cluster is rich in."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.explain.enrichment import SIGNIFICANT, Enrichment
from analytics.explain.enrichment_terms import LARGEST_SET, SMALLEST_SET
from analytics.figures.blocks import Block, Figure, Folded, Listing, Section, Text
from analytics.figures.chart import Axis, Bars, Chart, Panel, Rule
from analytics.figures.display import display_names
from analytics.figures.stored import Views
from analytics.figures.variants import Variants
from analytics.phrases import counted, quoted

MOST_CLUSTERS = 50
# Of a cluster's sets: the most that are listed, and the few that stand for it.
MOST_SETS, LEADING_SETS = 15, 3
MOST_BARS = 45
MOST_GENES = 40
LONGEST_NAME = 56
PIXELS_PER_BAR = 20


def sections(analysis: Analysis, views: Views) -> Iterator[Section]:
    found = analysis.findings["enrichment"]
    assert isinstance(found, Enrichment)
    assert analysis.clustering
    blocks: list[Block] = [Text(caution, "caution") for caution in found.cautions]
    if len(found.tests):
        blocks += _results(found, len(analysis.clustering.sizes))
    else:
        blocks.append(Text(found.matching))
    yield Section("enrichment", "What the genes do", blocks)


def _results(found: Enrichment, clusters: int) -> list[Block]:
    place, is_significant = pl.int_range(pl.len()).over("cluster"), pl.col("adjusted_p") < SIGNIFICANT
    leading = found.tests.filter((place < LEADING_SETS) | (is_significant & (place < MOST_SETS)))
    # Names without spaces would not wrap.
    leading = leading.with_columns(name=found.set_names.gather(leading["set"]).str.replace_all("_", " "))
    by_merit = leading.filter(place == 0).sort("adjusted_p", "cluster")["cluster"]
    shown = {number: leading.filter(cluster=number) for number in sorted(by_merit[:MOST_CLUSTERS])}
    method = (
        f"{found.matching} Each cluster is compared with those genes, for the {counted(found.sets_tested, 'set')} "
        f"with {SMALLEST_SET} to {LARGEST_SET} of them. Sets overlap, so several may owe their place to the same genes."
    )
    if len(by_merit) > MOST_CLUSTERS:
        method += f" The {MOST_CLUSTERS} clusters with the clearest sets are shown; enrichment.tsv has all."
    charts = {f"Cluster {number}": _bars(sets, f"Gene sets of cluster {number}") for number, sets in shown.items()}
    if len(overview := _overview(leading.filter(is_significant))):
        charts = {"Each cluster’s top sets": _bars(overview, "Each cluster’s top gene sets")} | charts
    counts, symbols = dict(found.significant["cluster"].value_counts().rows()), display_names(found.genes)
    return [
        Text(_finding(leading, len(counts), clusters), "finding"),
        Text(method),
        Figure("enrichment", "The top gene sets of each cluster", Variants("Show", list(charts), [*charts.values()])),
        *(_fold(number, sets, counts.get(number, 0), symbols) for number, sets in shown.items()),
    ]


def _finding(leading: pl.DataFrame, rich: int, clusters: int) -> str:
    if not rich:
        return f"No cluster has more genes of any set than chance would explain (adjusted p below {SIGNIFICANT})."
    best = leading.sort("adjusted_p", "p").row(0, named=True)
    return (
        f"{rich:,} of the {counted(clusters, 'cluster')} {'is' if rich == 1 else 'are'} rich in at least one gene set "
        f"(adjusted p below {SIGNIFICANT}). The clearest is {quoted(best['name'])}: cluster {best['cluster']} has "
        f"{best['overlap']} of its {best['set_size']} genes, where chance would give {_about(best['expected'])}."
    )


def _overview(significant: pl.DataFrame) -> pl.DataFrame:
    """Every cluster's best set comes before any cluster's second."""
    ranked = significant.with_columns(place=pl.int_range(pl.len()).over("cluster")).filter(
        pl.col("place") < LEADING_SETS
    )
    return ranked.sort("place", "adjusted_p", "cluster").head(MOST_BARS).sort("cluster", "place")


def _bars(sets: pl.DataFrame, title: str) -> Chart:
    strengths = -np.log10(np.maximum(sets["adjusted_p"].to_numpy(), np.finfo(float).tiny))
    rows, threshold = sets.rows(named=True), -np.log10(SIGNIFICANT)
    hover = [
        f"{it['name']}: {it['overlap']} of {it['set_size']} genes, adjusted p {_p(it['adjusted_p'])}" for it in rows
    ]
    marks = [
        Bars(np.where(sets["cluster"].to_numpy() == number, strengths, np.nan), number, f"Cluster {number}", hover)
        for number in sets["cluster"].unique(maintain_order=True)
    ]
    across = Axis("−log10 adjusted p", limits=(0, 1.05 * max(strengths.max(), 2 * threshold)))
    down = Axis.named(sets["name"].to_list(), down=True, longest=LONGEST_NAME)
    panel = Panel(across, down, [*marks, Rule("x", threshold, f"Adjusted p of {SIGNIFICANT}")])
    caption = "The longer the bar, the less likely that the cluster has so many of the set’s genes by chance."
    return Chart(title, [panel], height=PIXELS_PER_BAR * max(len(sets), 4), caption=caption)


def _fold(number: int, sets: pl.DataFrame, significant: int, symbols: np.ndarray) -> Folded:
    if significant:
        sets = sets.head(significant)
        title = f"Cluster {number}: {counted(significant, 'set')}, led by {sets['name'][0]}"
        remarks = [f"These are the first {len(sets)}; enrichment.tsv has all."] * (significant > len(sets))
    else:
        title, remarks = f"Cluster {number}: no set stands out", ["These come nearest, and may well be chance."]
    rows = [
        [
            it["name"],
            f"{it['overlap']} of {it['set_size']}",
            _about(it["expected"]),
            _p(it["adjusted_p"]),
            _gene_list(symbols[it["rows"]].tolist()),
        ]
        for it in sets.rows(named=True)
    ]
    listing = Listing(
        f"Gene sets of cluster {number}",
        [
            ("Set", "text"),
            ("In cluster", "number"),
            ("By chance", "number"),
            ("Adjusted p", "number"),
            ("Genes", "detail"),
        ],
        rows,
    )
    return Folded(title, [*map(Text, remarks), listing])


def _gene_list(names: list[str]) -> str:
    more = len(names) - MOST_GENES
    return ", ".join(sorted(names, key=str.casefold)[:MOST_GENES]) + f" and {more} more" * (more > 0)


def _about(count: float) -> str:
    return f"{count:.0f}" if count >= 10 else f"{count:.2g}"


def _p(value: float) -> str:
    return f"{value:.2g}" if value else "< 1e-300"
