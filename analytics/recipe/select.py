from analytics.phrases import counted
from analytics.recipe.base import Options, option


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
