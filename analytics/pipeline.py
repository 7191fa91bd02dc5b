"""The one pipeline behind the form, the API, the command and the Python call."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from analytics.analysis import Analysis
from analytics.budget import require_room_to_analyse, require_room_to_normalize
from analytics.cluster.dispatch import cluster_objects, clustering_space, cut_earlier_tree, refuse_without_distance
from analytics.cluster.survey import quick_survey, survey_for_k
from analytics.compare.groups import keep_significant
from analytics.design import annotation_column, separable_groupings, smallest_groups
from analytics.errors import InputError
from analytics.explain.indices import centre_indices
from analytics.explain.known_classes import compare_with_classes
from analytics.explain.silhouette import silhouettes
from analytics.journal import Journal
from analytics.normalize.replicates import averaged_by
from analytics.normalize.steps import normalize
from analytics.objects import Objects
from analytics.phrases import quoted
from analytics.quality import check_samples
from analytics.read.annotation.adding import extended, refusals_about
from analytics.read.annotation.gene_info import with_gene_info
from analytics.read.annotation.sample_sheet import with_sample_sheet
from analytics.read.annotation.summing import summed_by
from analytics.read.inputs import Inputs
from analytics.read.load import read_inputs
from analytics.read.reading import Reading
from analytics.recipe import Recipe
from analytics.recipe.cluster import Distance, WithK
from analytics.recipe.evaluate import require_predictor
from analytics.recipe.preset import TableFacts, fitted_to
from analytics.recipe.read import Read
from analytics.recipe.reduce import Method
from analytics.reduce.dispatch import embed_each, scored
from analytics.reduce.plan import plan_reductions
from analytics.select import analysed_table, select_genes
from analytics.studies import run_study, wanted_studies
from analytics.table import Matrix, Table
from analytics.warm_up import compile_once


def read_genes(inputs: Inputs, options: Read) -> Reading:
    """All of reading but the sample sheet: the slow part, which a server keeps while the sheet is being edited."""
    reading = read_inputs(inputs, options)
    return summed_by(reading if inputs.gene_info is None else with_gene_info(reading, inputs.gene_info))


def read_all(inputs: Inputs, options: Read, genes: Reading | None = None) -> Reading:
    reading = genes or read_genes(inputs, options)
    return reading if inputs.samples is None else with_sample_sheet(reading, inputs.samples)


def facts_of(reading: Reading) -> TableFacts:
    table = reading.table
    size, groups = (len(table.genes), len(table.samples)), smallest_groups(table.samples)
    of_genes = {*map(str.casefold, table.genes.columns[1:])} - {*map(str.casefold, table.samples.columns[1:])}
    return TableFacts(table.kind, *size, reading.cells, groups, sorted(of_genes), separable_groupings(table.samples))


def _read_to_label(inputs: Inputs, first: Reading) -> tuple[Reading, Table | None]:
    """The first reading with the second table's notes and digest, and that table, read as the same kind of values."""
    if (source := inputs.to_label) is None:
        return first, None
    own, alike = Inputs([source], gene_info=inputs.gene_info if first.options.sum_by else None), first.options
    with refusals_about("The table to label", source):
        try:
            second = read_genes(own, alike)
        except InputError:
            # The names of the first file's sheet, rows and columns need not be in this one.
            general = {"kind", "orientation", "strand", "decimal", "duplicates", "sum_by", "missing"}
            second = read_genes(own, Read(**alike.model_dump(include=general)))
    notes = [f"In the table to label: {note}" for note in second.notes]
    return extended(first, first.table, source, notes), second.table


def run(
    inputs: Inputs, recipe: Recipe, journal: Journal, *, genes: Reading | None = None, seconds: float | None = None
) -> Analysis:
    """Read and analyse. `genes` is what `read_genes` gave for these inputs, if at hand; `seconds` is the deadline."""
    # A threaded BLAS adds in an order that depends on its threads, and its idle ones spin on the cores that ours need.
    with threadpool_limits(1, "blas"):
        return _run(inputs, recipe, journal, genes, seconds)


def _run(inputs: Inputs, recipe: Recipe, journal: Journal, genes: Reading | None, seconds: float | None) -> Analysis:
    if inputs.to_label is not None:
        require_predictor(recipe.evaluate)
    with journal.stage("read", "Reading the table", until=0.1):
        reading, to_label = _read_to_label(inputs, read_all(inputs, recipe.read, genes))
    given_label = recipe.label
    recipe = fitted_to(recipe, facts_of(reading)).model_copy(update={"read": reading.options})
    for note in reading.notes:
        journal.note(note)
    if recipe.label and not given_label:
        journal.note(f"The groups of {quoted(recipe.label)} are taken as the known classes (label).")
    size = len(reading.table.genes), len(reading.table.samples)
    require_room_to_normalize(*size, recipe)
    with journal.stage("normalize", "Normalizing", until=0.17):
        normalized = normalize(reading.table, recipe.normalize, journal)
        selection = select_genes(normalized, recipe, journal)
        analysis = Analysis(inputs, recipe, journal, reading, normalized, selection, seconds, to_label)
        if recipe.label is not None:
            # A misspelt label is refused now, not after the clustering.
            annotation_column(getattr(normalized.table, recipe.objects), recipe.label, "label", of=recipe.objects)
        if recipe.compare and recipe.compare.significant_only:
            keep_significant(analysis)
        if recipe.cluster or recipe.reduce or recipe.markers:
            require_room_to_analyse(size[0], int(analysis.selection.kept.sum()), size[1], recipe, seconds)
            analysis.objects = Objects.of(analysed_table(normalized.table, analysis.selection, journal), recipe.objects)
    with journal.stage("quality", "Checking the samples", until=0.2):
        expressed = analysis.selection.expressed
        analysis.quality = check_samples(normalized, expressed, recipe.normalize, journal, cells=reading.cells)
    _analyse(analysis)
    return analysis


def _analyse(analysis: Analysis) -> None:
    """Every step is checked before the first one starts, so that no refusal comes after a long wait."""
    recipe, journal, objects = analysis.recipe, analysis.journal, analysis.objects
    linear = _before_log(analysis)
    planned = plan_reductions(recipe, objects, linear, analysis.deadline, journal) if objects else []
    studies = wanted_studies(analysis)
    weights = np.cumsum([3 * bool(recipe.cluster), 0.5 + len(planned), *(step.weight for step in studies.values())])
    after_clusters, after_maps, *after_studies = 0.2 + 0.73 * weights / weights[-1]
    if objects:
        compile_once(journal)
        _cluster(analysis, objects, until=after_clusters)
    if objects and planned:
        _reduce(analysis, objects, planned, linear, until=after_maps)
    for name, until in zip(studies, after_studies, strict=True):
        run_study(analysis, name, until=until)


def _cluster(analysis: Analysis, objects: Objects, *, until: float) -> None:
    recipe, journal, noun = analysis.recipe, analysis.journal, analysis.object_noun
    if (options := recipe.cluster) is None:
        return
    _note_two_point_profiles(objects, recipe, journal)
    seed, label = recipe.seed, f"Clustering the {noun}"
    after_choice, after_clusters, after_check = np.interp([0.25, 0.75, 0.8], [0, 1], [journal.done, until]).tolist()
    with journal.stage("cluster", label, until=journal.done):
        space = analysis.clustered = clustering_space(objects, options, journal)
    if isinstance(options, WithK) and options.k == "auto":
        refuse_without_distance(space, options)
        with journal.stage("survey", "Choosing the number of clusters", until=after_choice):
            analysis.survey = survey_for_k(space.points, objects.points, options, noun, seed=seed, journal=journal)
        options = options.with_k((analysis.survey and analysis.survey.k) or 1)
    with journal.stage("cluster", label, until=after_clusters):
        earlier = analysis.inputs.tree and cut_earlier_tree(analysis.inputs.tree.path, space, options)
        clustering = analysis.clustering = earlier or cluster_objects(space, options, seed=seed, journal=journal)
    if analysis.survey is None:
        with journal.stage("survey", "Comparing with noise", until=after_check):
            analysis.survey = quick_survey(
                space.points, objects.points, options.metric, noun, seed=seed, journal=journal
            )
    with journal.stage("validate", "Measuring the clusters", until=until):
        analysis.silhouettes = silhouettes(space.points, clustering.labels, options.metric, journal.advance)
        if options.metric != "given":
            analysis.indices = centre_indices(space.points, clustering.labels)
        if recipe.label is not None and (classes := analysis.classes) is not None:
            analysis.agreement = compare_with_classes(clustering.labels, classes, recipe.label, journal)


def _reduce(
    analysis: Analysis, objects: Objects, planned: list[Method], linear: Matrix | None, *, until: float
) -> None:
    recipe, journal = analysis.recipe, analysis.journal
    embeddings = embed_each(planned, objects, linear, seed=recipe.seed, journal=journal, until=until - 0.03)
    with journal.stage("judge_maps", "Scoring the maps", until=until):
        metric: Distance = "given" if recipe.read.kind == "distances" else "euclidean"
        analysis.embeddings = scored(embeddings, objects.points, metric, analysis.classes, journal)


def _before_log(analysis: Analysis) -> Matrix | None:
    """What correspondence analysis works on, if the recipe may call for it."""
    recipe, normalized = analysis.recipe, analysis.normalized
    if not any(reduction.method in ("ca", "all") for reduction in recipe.reduce):
        return None
    table = replace(normalized.raw, values=normalized.before_log)
    if recipe.normalize.average_by is not None:
        table = averaged_by(table, recipe.normalize.average_by)
    return Objects.of(analysed_table(table, analysis.selection, Journal()), recipe.objects).points


def _note_two_point_profiles(objects: Objects, recipe: Recipe, journal: Journal) -> None:
    shape_only = recipe.normalize.scale_genes in ("zscore", "standardize") or (
        recipe.cluster and recipe.cluster.metric in ("pearson", "spearman")
    )
    if shape_only and recipe.objects == "genes" and len(objects.attributes) == 2:
        journal.note(
            "With two samples, a z-score or a correlation says only which sample is higher, so clusters beyond two "
            "mean nothing. Centre the genes instead (normalize.scale_genes) and use the Euclidean distance."
        )
