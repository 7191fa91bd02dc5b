from dataclasses import dataclass, field

import polars as pl

from analytics.cluster.clustering import Clustering
from analytics.cluster.survey import Survey
from analytics.design import annotation_column
from analytics.explain.enrichment_terms import with_enrichment
from analytics.explain.indices import CentreIndices
from analytics.explain.known_classes import Agreement
from analytics.finding import Finding
from analytics.journal import Journal
from analytics.normalize.steps import Normalized
from analytics.objects import Objects
from analytics.quality import Quality
from analytics.read.inputs import InputFile, Inputs
from analytics.read.reading import Reading
from analytics.recipe import Recipe
from analytics.recipe.read import noun_for
from analytics.reduce.embedding import Embedding
from analytics.select import Selection
from analytics.table import Table, Vector


@dataclass
class Analysis:
    """All that one run of the pipeline found. The result's files and views are made from it."""

    inputs: Inputs
    recipe: Recipe
    journal: Journal
    reading: Reading
    normalized: Normalized
    selection: Selection
    # The seconds that the whole run may take.
    deadline: float | None = None
    # The second table, as it was read.
    to_label: Table | None = None
    quality: Quality | None = None
    objects: Objects | None = None
    # The objects as the clustering saw them: on their principal components, where the recipe asks for that.
    clustered: Objects | None = None
    clustering: Clustering | None = None
    survey: Survey | None = None
    silhouettes: Vector | None = None
    indices: CentreIndices | None = None
    agreement: Agreement | None = None
    embeddings: dict[str, Embedding] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)

    @property
    def classes(self) -> pl.Series | None:
        """The analysed objects' known classes, where the recipe names a label."""
        if self.objects is None or self.recipe.label is None:
            return None
        return annotation_column(self.objects.annotation, self.recipe.label, "label", of=self.recipe.objects)

    @property
    def in_words(self) -> str:
        sets = self.inputs.gene_sets
        name = sets.base_name if isinstance(sets, InputFile) else "DataFrame"
        return with_enrichment(self.recipe.in_words(cells=self.reading.cells), None if sets is None else name)

    def noun(self, side: str) -> str:
        """What the pages call the genes or the samples, in the plural."""
        return noun_for(side, self.reading.table.kind, cells=self.reading.cells)

    @property
    def object_noun(self) -> str:
        return self.noun(self.recipe.objects)

    @property
    def attribute_noun(self) -> str:
        return self.noun("samples" if self.recipe.objects == "genes" else "genes")
