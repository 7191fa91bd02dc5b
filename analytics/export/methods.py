"""The methods paragraph. What a method did is worded by its recipe class; what came of it is in the summary."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from analytics.cluster.structure import WITHOUT_CLUSTERS
from analytics.compare.pools import FEWEST_READS
from analytics.explain.enrichment_terms import LARGEST_SET, SMALLEST_SET
from analytics.figures.blocks import Methods
from analytics.phrases import counted, quoted
from analytics.recipe import Recipe
from analytics.recipe import citations as cited
from analytics.recipe.citations import Statement
from analytics.recipe.cluster import Cluster, MeanShift, WithK
from analytics.recipe.compare import Compare
from analytics.recipe.read import COUNTED_KINDS, KINDS_IN_METHODS, noun_for
from analytics.recipe.reduce import Every, Method
from analytics.select import MOST_MISSING

LIBRARY_NAMES = {"python": "Python", "numpy": "NumPy", "scipy": "SciPy", "numba": "Numba", "polars": "Polars"}
# Words of the notes that tell where a method departed from its options. Those notes are repeated as they are.
POSITIVE_COUNTS, LOWERED, ONE_ROW = "poscounts", "came down from", "each gene counts once"


def methods_of(recipe: Recipe, summary: dict[str, Any], *, cells: bool = False) -> Methods:
    """`recipe` is as it ran. `cells` says that the samples are cells, whatever the kind of their values."""
    numbers: dict[str, int] = {}
    sentences = []
    for sentence, citations in _Account(recipe, summary, cells).statements():
        marks = sorted(numbers.setdefault(citation, len(numbers) + 1) for citation in citations)
        sentences.append(f"{sentence.removesuffix('.')} {marks}." if marks else sentence)
    return Methods(" ".join(sentences), list(numbers))


@dataclass(frozen=True)
class _Account:
    recipe: Recipe
    summary: dict[str, Any]
    cells: bool

    def statements(self) -> Iterator[Statement]:
        recipe, gene, sample = self.recipe, self._noun("genes"), self._noun("samples")
        yield self._software()
        yield from recipe.read.methods_statements(gene)
        yield self._table()
        yield from recipe.normalize.methods_statements(gene, sample)
        yield from self._notes_with(POSITIVE_COUNTS)
        if recipe.cluster or recipe.reduce or recipe.studies:
            yield from self._selection()
        if recipe.cluster:
            yield from self._clustering(recipe.cluster)
        yield from self._maps()
        yield from self._studies()
        if enrichment := self.summary.get("enrichment"):
            yield from _enrichment(enrichment)
            yield from self._notes_with(ONE_ROW)
        if recipe.cluster or recipe.reduce or recipe.studies:
            yield Statement(f"The random seed was {recipe.seed}.")

    def _noun(self, side: str) -> str:
        return noun_for(side, self.recipe.read.kind, cells=self.cells).removesuffix("s")

    def _sizes(self, key: str) -> str:
        genes, samples = (counted(self.summary[key][side], self._noun(side)) for side in ("genes", "samples"))
        return f"between {samples}" if self.recipe.read.kind == "distances" else f"of {genes} in {samples}"

    def _notes_with(self, words: str) -> list[Statement]:
        """A note that quotes a name may hold the words by chance."""
        return [Statement(note) for note in self.summary["notes"] if words in note and '"' not in note]

    def _software(self) -> Statement:
        versions = dict(self.summary["versions"])
        if "umap" not in self.summary.get("reduce", {}):
            versions.pop("umap-learn", None)
        ours = versions.pop("corazon")
        libraries = ", ".join(f"{LIBRARY_NAMES.get(name, name)} {version}" for name, version in versions.items())
        return Statement(f"The data were analysed with CORAZON {ours} ({libraries}).")

    def _table(self) -> Statement:
        return Statement(f"The table held {KINDS_IN_METHODS[self.summary['table']['kind']]} {self._sizes('table')}.")

    def _selection(self) -> Iterator[Statement]:
        gene, table = self._noun("genes"), self.summary["table"]
        yield from self.recipe.select.methods_statements(gene, self._noun("samples"))
        if table["missing"]:
            yield Statement(
                f"Any {gene} with over {MOST_MISSING:.0%} of its values missing was left out, and other missing "
                f"values were replaced by the {gene}'s mean."
            )
        if any(table[side] != size for side, size in self.summary["analysed"].items()):
            yield Statement(f"This left a matrix {self._sizes('analysed')} for the analysis.")

    def _objects(self, components: int | None) -> str:
        """The start of a sentence. A table has no more components than attributes, nor as many as objects."""
        sizes, noun = dict(self.summary["analysed"]), self._noun(self.recipe.objects)
        objects = sizes.pop(self.recipe.objects)
        if components and (used := min(components, objects - 1, *sizes.values())):
            return f"On their first {counted(used, 'principal component')}, the {noun}s"
        return f"The {noun}s"

    def _clustering(self, options: Cluster) -> Iterator[Statement]:
        found = self.summary["cluster"]
        yield Statement(
            f"{self._objects(options.components)} were grouped into {counted(found['k'], 'cluster')} by "
            f"{options.methods_phrase()}.",
            options.citations,
        )
        if isinstance(options, MeanShift):
            yield Statement(f"The bandwidth was {found['bandwidth']:.4g}{_origin_of_bandwidth(options)}.")
        elif isinstance(options, WithK) and options.k == "auto" and found.get("surveyed"):
            yield Statement(
                f"The number of clusters was chosen on {counted(found['surveyed'], self._noun(self.recipe.objects))}, "
                "from the gap statistic and from silhouettes compared with those of simulated data without clusters.",
                (cited.GAP,),
            )
        if found["silhouette"] is not None:
            yield Statement(f"The mean silhouette width was {found['silhouette']:z.2f}.", (cited.SILHOUETTE,))
        if found.get("structure") in WITHOUT_CLUSTERS:
            yield Statement("No cluster structure was found in a comparison with simulated data without clusters.")
        if found.get("ari") is not None:
            yield Statement(
                f"Agreement with {quoted(self.recipe.label or '')} was {found['nmi']:.2f} by normalized mutual "
                f"information and {found['ari']:z.2f} by the adjusted Rand index.",
                (cited.ADJUSTED_RAND,),
            )

    def _maps(self) -> Iterator[Statement]:
        made = self.summary.get("reduce", {})
        for name, facts in made.items():
            options = self._options_of_map(name)
            dimensions = len(facts["explained"]) if name == "pca" else options.dimensions
            yield Statement(
                f"{self._objects(getattr(options, 'components', None))} were mapped to "
                f"{counted(dimensions, 'dimension')} by {options.methods_phrase()}.",
                options.citations,
            )
        yield from self._notes_with(LOWERED)
        if len(made) > 1:
            by_label = any(facts["silhouette"] is not None for facts in made.values())
            classes = f"the silhouette of {quoted(self.recipe.label or '')} and " * by_label
            yield Statement(f"The maps were compared by {classes}their trustworthiness.", (cited.TRUSTWORTHINESS,))

    def _options_of_map(self, name: str) -> Method:
        asked: dict[str, Every | Method] = {options.method: options for options in self.recipe.reduce}
        options = asked.get(name) or asked["all"]
        if not isinstance(options, Every):
            return options
        return options.as_method(name, given=self.recipe.read.kind == "distances")

    def _studies(self) -> Iterator[Statement]:
        for name, options in self.recipe.studies.items():
            if name == "markers" and not self.recipe.cluster:
                options = options.model_copy(update={"of": "classes"})
            if name == "evaluate" and name in self.summary:
                # A small table has fewer folds than were asked for.
                options = options.model_copy(update={"folds": self.summary[name]["rounds"]})
            if isinstance(options, Compare) and options.replicate:
                yield self._pooling(options.replicate)
            if name in self.summary or not options.can_be_skipped:
                yield Statement(options.methods_sentence(), options.citations)

    def _pooling(self, column: str) -> Statement:
        start = f"The {self._noun('samples')}s of each {quoted(column)} in each group were pooled"
        if self.summary["table"]["kind"] not in COUNTED_KINDS:
            return Statement(f"{start} by averaging their values.")
        return Statement(
            f"{start} by summing their counts. Genes with {FEWEST_READS} reads, scaled to the median depth of the "
            "shallower group, in as many pools as the smaller group had were compared as log2(CPM + 1), after TMM "
            "normalization of the pools.",
            (cited.TMM,),
        )


def _origin_of_bandwidth(options: MeanShift) -> str:
    if options.quantile is not None:
        return f", the mean distance to the neighbour at the {options.quantile:g} quantile"
    return ", chosen from a range as the one whose clusters changed least" * (options.bandwidth == "auto")


def _enrichment(found: dict[str, int]) -> Iterator[Statement]:
    if found["sets_tested"]:
        yield Statement(
            f"Each cluster was tested for over-representation of {counted(found['sets_tested'], 'gene set')} (those of "
            f"{found['sets']:,} with {SMALLEST_SET} to {LARGEST_SET} clustered genes) by the one-sided hypergeometric "
            f"test, against the {counted(found['background'], 'clustered gene')} in any set."
        )
        yield Statement(
            "P-values were adjusted within each cluster by the Benjamini–Hochberg method.", (cited.FALSE_DISCOVERIES,)
        )
