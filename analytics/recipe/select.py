from collections.abc import Iterator

from analytics.phrases import counted
from analytics.recipe.base import Options, option
from analytics.recipe.citations import Statement


class Select(Options):
    """Which genes are analysed. The normalized table keeps every gene regardless."""

    min_reads: float | None = option(
        None,
        "Least reads",
        "Keeps genes with about this many reads, in a library of the median size.",
        empty="No filter",
        ge=0,
    )
    min_value: float | None = option(
        None, "Least value", "Keeps genes that reach this value, measured before log2.", empty="No filter"
    )
    min_samples: int = option(1, "In this many samples", "How many samples must pass those two filters.", ge=1)
    genes: list[str] = option([], "Only these genes", "IDs or symbols, one per line.", advanced=True)
    samples: list[str] = option(
        [], "Only these samples", "One per line. The others are normalized, but not clustered or drawn.", advanced=True
    )
    top_variable: int | None = option(
        None, "Most variable genes", "Keeps this many genes, by their variance before scaling.", empty="All", ge=1
    )

    def in_words(self) -> list[str]:
        samples = counted(self.min_samples, "sample")
        steps = [
            (self.min_reads is not None, f"at least {self.min_reads or 0:g} reads in {samples}"),
            (self.min_value is not None, f"at least {self.min_value or 0:g} in {samples}"),
            (bool(self.genes), f"a list of {counted(len(self.genes), 'gene')}"),
            (bool(self.samples), f"in a list of {counted(len(self.samples), 'sample')}"),
            (self.top_variable is not None, f"the {self.top_variable or 0:,} most variable"),
        ]
        return [words for chosen, words in steps if chosen]

    def methods_statements(self, gene: str, sample: str) -> Iterator[Statement]:
        often = f"in at least {counted(self.min_samples, sample)}"
        tests = [
            (
                self.min_reads is not None,
                f"had {self.min_reads or 0:g} reads or more, scaled to the median library size, {often}",
            ),
            (self.min_value is not None, f"reached {self.min_value or 0:g}, before any logarithm or scaling, {often}"),
            (bool(self.genes), f"were in a given list of {len(self.genes):,}"),
        ]
        if passed := [words for chosen, words in tests if chosen]:
            yield Statement(f"{gene.capitalize()}s were kept if they {' and '.join(passed)}.")
        if self.samples:
            yield Statement(
                f"After normalization, the analysis was limited to {counted(len(self.samples), f'chosen {sample}')}."
            )
        if self.top_variable is not None:
            yield Statement(
                f"The {gene}s were ranked by variance before scaling, and at most {self.top_variable:,} were kept."
            )
