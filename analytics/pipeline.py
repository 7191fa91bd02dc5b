"""The one pipeline behind the form, the API, the command and the Python call."""

from importlib import import_module
from pathlib import Path

from analytics.analysis import Analysis
from analytics.cluster.dispatch import cluster_objects
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.normalize.steps import normalize
from analytics.objects import Objects
from analytics.read.inputs import Inputs
from analytics.read.load import read_inputs
from analytics.read.reading import Reading
from analytics.recipe import Recipe
from analytics.recipe.preset import TableFacts, fitted_to
from analytics.report.files import write_files
from analytics.select import analysed_table, select_genes


def read(inputs: Inputs, recipe: Recipe, journal: Journal) -> Reading:
    with journal.stage("read", "Reading the table", until=0.1):
        return read_inputs(inputs, recipe.read)


def facts_of(reading: Reading) -> TableFacts:
    table = reading.table
    return TableFacts(table.kind, len(table.genes), len(table.samples))


def analyse_reading(reading: Reading, recipe: Recipe, journal: Journal) -> Analysis:
    recipe = fitted_to(recipe, facts_of(reading)).model_copy(update={"read": reading.options})
    for note in reading.notes:
        journal.note(note)
    with journal.stage("normalize", "Normalizing", until=0.2):
        normalized = normalize(reading.table, recipe.normalize, journal)
        selection = select_genes(normalized, recipe, journal)
        analysis = Analysis(recipe, journal, reading, normalized, selection)
        if not recipe.cluster and not recipe.reduce:
            return analysis
        objects = analysis.objects = Objects.of(analysed_table(normalized.table, selection, journal), recipe.objects)
    if recipe.cluster:
        _note_two_point_profiles(objects, recipe, journal)
        with journal.stage("cluster", f"Clustering the {recipe.objects}", until=0.7):
            analysis.clustering = cluster_objects(objects, recipe.cluster, seed=recipe.seed, journal=journal)
        with journal.stage("validate", "Measuring the clusters", until=0.8):
            analysis.silhouettes = silhouettes(objects.points, analysis.clustering.labels, recipe.cluster.metric)
    for done, options in enumerate(recipe.reduce, 1):
        with journal.stage(
            options.method, f"Computing {options.in_words()}", until=0.8 + 0.1 * done / len(recipe.reduce)
        ):
            embed = import_module(f"analytics.reduce.{options.method}").embed
            analysis.embeddings[options.method] = embed(objects.points, options, seed=recipe.seed, journal=journal)
    return analysis


def _note_two_point_profiles(objects: Objects, recipe: Recipe, journal: Journal) -> None:
    shape_only = recipe.normalize.scale_genes in ("zscore", "standardize") or (
        recipe.cluster and recipe.cluster.metric in ("pearson", "spearman")
    )
    if shape_only and recipe.objects == "genes" and len(objects.attributes) == 2:
        journal.note(
            "With two samples, a z-score or a correlation says only which sample is higher, so clusters beyond two "
            "mean nothing. Centre the genes instead (normalize.scale_genes) and use the Euclidean distance."
        )


def run(inputs: Inputs, recipe: Recipe, folder: Path, journal: Journal) -> Analysis:
    """From files to result files. Nothing is written unless the whole analysis succeeds."""
    analysis = analyse_reading(read(inputs, recipe, journal), recipe, journal)
    write_files(analysis, folder)
    return analysis
