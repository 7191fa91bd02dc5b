"""What the genes do: the gene sets that hold more of a cluster's genes than chance would put there."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl

from analytics.analysis import Analysis
from analytics.cluster.numbering import UNASSIGNED
from analytics.explain.enrichment_terms import LARGEST_SET, SMALLEST_SET, require_gene_clusters
from analytics.explain.false_discoveries import benjamini_hochberg
from analytics.figures.display import display_names
from analytics.normalize.scaling import row_means
from analytics.phrases import counted, listed, quoted
from analytics.read.annotation.adding import extended
from analytics.read.annotation.set_members import WAY_OUT, Members, members_of_sets
from analytics.table import Indices, Mask, Vector

SIGNIFICANT = 0.05
# Of the IDs that matched.
FEW = 0.25


@dataclass(frozen=True)
class Enrichment:
    """`pairs` has the `set` and the `row` among the clustered `genes` of each member of a set that is tested."""

    genes: pl.DataFrame
    set_names: pl.Series
    pairs: pl.DataFrame
    # Whether each clustered gene is in any set, tested or not.
    background: Mask
    ids: int
    ids_matched: int
    # In sentences: how many IDs matched, and any reason to doubt the tests.
    matching: str
    cautions: list[str]
    # A row for each cluster and set that share a gene, by cluster and rising p. `rows` lists those genes.
    tests: pl.DataFrame = field(default_factory=pl.DataFrame)

    @property
    def sets_tested(self) -> int:
        return self.pairs["set"].n_unique()

    @property
    def significant(self) -> pl.DataFrame:
        return self.tests.filter(pl.col("adjusted_p") < SIGNIFICANT)

    def tables(self) -> dict[str, pl.DataFrame]:
        ids, symbols = self.genes.to_series().alias(""), pl.Series(display_names(self.genes), dtype=pl.String)
        table = self.tests.drop("rows", "expected").with_columns(
            set=self.set_names.gather(self.tests["set"]), genes=self._joined(ids), expected=self.tests["expected"]
        )
        return {"enrichment": table if symbols.equals(ids) else table.with_columns(symbols=self._joined(symbols))}

    def summary(self) -> dict[str, Any]:
        counts = {"ids": self.ids, "ids_matched": self.ids_matched, "background": int(self.background.sum())}
        counts |= {"sets": len(self.set_names), "sets_tested": self.sets_tested, "significant": len(self.significant)}
        return {"enrichment": counts}

    def _joined(self, names: pl.Series) -> pl.Series:
        named = pl.element().replace_strict(pl.int_range(len(names), eager=True), names, return_dtype=pl.String)
        return self.tests["rows"].list.eval(named).list.join(",")


def check(analysis: Analysis) -> None:
    """Reading the sets is the check of their file. They then wait among the findings, untested, for `study`."""
    source, reading, journal = analysis.inputs.gene_sets, analysis.reading, analysis.journal
    assert source is not None
    require_gene_clusters(analysis.recipe)
    notes: list[str] = []
    with journal.stage("enrichment", "Reading the gene sets", until=journal.done):
        genes, kept = analysis.normalized.table.genes, analysis.selection.kept
        members = _one_row_per_gene(members_of_sets(source, genes, notes), analysis, notes)
        untested = _among_the_clustered(members, genes, kept)
    for note in [*notes, untested.matching, *untested.cautions]:
        journal.note(note)
    analysis.reading = extended(reading, reading.table, source, [])
    analysis.findings["enrichment"] = untested


def study(analysis: Analysis) -> Enrichment:
    untested = analysis.findings.pop("enrichment")
    assert isinstance(untested, Enrichment)
    assert analysis.clustering
    return replace(untested, tests=enrichment_tests(untested.pairs, untested.background, analysis.clustering.labels))


def enrichment_tests(pairs: pl.DataFrame, background: Mask, labels: Indices) -> pl.DataFrame:
    """A set that shares no gene with a cluster has no row, but counts in the adjustment with its p of 1."""
    from scipy.special import gammaln

    sets, population = pairs["set"].n_unique(), int(background.sum())
    log_factorials = gammaln(np.arange(population + 1) + 1.0)
    drawn = np.bincount(labels[background], minlength=labels.max() + 1)
    shared = (
        pairs.with_columns(cluster=labels[pairs["row"].to_numpy()], set_size=pl.len().over("set"))
        .filter(pl.col("cluster") != UNASSIGNED)
        .sort("cluster", "set", "row")
        .group_by("cluster", "set", maintain_order=True)
        .agg(overlap=pl.len(), set_size=pl.col("set_size").first(), rows="row")
    )
    clusters, overlaps, sizes = (shared[name].to_numpy().astype(np.intp) for name in ("cluster", "overlap", "set_size"))
    p, adjusted = np.ones((2, len(shared)))
    for cluster, start, count in zip(*np.unique(clusters, return_index=True, return_counts=True), strict=True):
        part = slice(start, start + count)
        p[part] = upper_tails(overlaps[part], sizes[part], drawn[cluster], log_factorials)
        adjusted[part] = benjamini_hochberg(np.pad(p[part], (0, sets - count), constant_values=1))[:count]
    tests = shared.with_columns(p=p, adjusted_p=adjusted, expected=sizes * drawn[clusters] / max(population, 1))
    columns = ["cluster", "set", "overlap", "set_size", "p", "adjusted_p", "expected", "rows"]
    return tests.select(columns).cast({"overlap": pl.Int64, "set_size": pl.Int64}).sort("cluster", "p", "set")


def upper_tails(overlaps: Indices, sizes: Indices, drawn: int, log_factorials: Vector) -> Vector:
    """The chance of at least each overlap with a set of each size, as `phyper(overlap - 1, lower.tail = FALSE)`.

    `log_factorials` run up to the population. One table serves all sets of a size; scipy would sum each tail anew.
    """

    def log_choose(whole: Any, part: Any) -> Any:
        ways = log_factorials[whole] - log_factorials.take(part, mode="clip")
        return np.where((part >= 0) & (part <= whole), ways - log_factorials.take(whole - part, mode="clip"), -np.inf)

    population = len(log_factorials) - 1
    distinct, size_of = np.unique(sizes, return_inverse=True)
    size, overlap = distinct[:, None], np.arange(min(drawn, distinct[-1]), -1, -1)
    logs = log_choose(size, overlap) + log_choose(population - size, drawn - overlap) - log_choose(population, drawn)
    return np.minimum(np.exp(logs).cumsum(axis=1)[size_of, overlap[0] - overlaps], 1)


def _one_row_per_gene(members: Members, analysis: Analysis, notes: list[str]) -> Members:
    """A gene's probes or transcripts cluster together, and would each count as evidence. The highest stands for all."""
    hits = members.found.drop_nulls()
    hits = hits.filter(analysis.selection.kept[hits["row"].to_numpy()])
    if hits["gene"].is_unique().all():
        return members
    levels = row_means(analysis.normalized.before_scaling)[hits["row"].to_numpy()]
    highest = (
        hits.with_columns(level=levels).sort("level", "row", descending=[True, False]).unique("gene", keep="first")
    )
    if spare := set(hits["row"]) - set(highest["row"]):
        notes.append(
            "Some genes have several rows, such as probes or transcripts. In the gene sets each gene counts once, by "
            f"its row with the highest mean, which leaves out {counted(len(spare), 'row')}."
        )
    return replace(members, pairs=members.pairs.filter(~pl.col("row").is_in(spare)))


def _among_the_clustered(members: Members, genes: pl.DataFrame, kept: Mask) -> Enrichment:
    rows = members.pairs["row"].to_numpy()
    pairs = members.pairs.with_columns(row=(np.cumsum(kept, dtype=np.int32) - 1)[rows]).filter(kept[rows])
    background = np.bincount(pairs["row"].to_numpy(), minlength=int(kept.sum())) > 0
    pairs = pairs.filter(pl.len().over("set").is_between(SMALLEST_SET, LARGEST_SET))
    hits = members.found.drop_nulls()
    ids, matched = members.found["gene"].n_unique(), hits["gene"].n_unique()
    columns = hits["column"].value_counts().sort("count", "column", descending=True)["column"].to_list()
    matching = (
        f"Of the {counted(ids, 'ID')} in the gene sets, {matched:,} matched the table's {listed(columns)}. The sets "
        f"cover {background.sum():,} of the {counted(len(background), 'clustered gene')}."
    )
    cautions = _cautions(members, genes)
    if pairs.is_empty():
        cautions.append(
            f"No gene set was tested, since none has {SMALLEST_SET} to {LARGEST_SET} of the clustered genes. Cluster "
            "more genes (select), or give other sets."
        )
    return Enrichment(genes.filter(kept), members.names, pairs, background, ids, matched, matching, cautions)


def _cautions(members: Members, genes: pl.DataFrame) -> list[str]:
    found, hits, cautions = members.found, members.found.drop_nulls(), []
    unmatched = genes.to_series().filter(np.bincount(hits["row"].to_numpy(), minlength=len(genes)) == 0)
    # A small panel matches few of the sets' IDs, and a few sets cover little of a table. A fault does both.
    if hits["gene"].n_unique() < FEW * found["gene"].n_unique() and len(unmatched) > (1 - FEW) * len(genes):
        theirs = found.filter(pl.col("row").is_null())["gene"][0]
        cautions.append(
            f"Few IDs matched: the gene sets have IDs like {quoted(theirs)}, and the table like "
            f"{quoted(unmatched[0])}. {WAY_OUT}"
        )
    return cautions
