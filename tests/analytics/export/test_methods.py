import re
from typing import get_args

import numpy as np
import pytest

import analytics
from analytics.export.methods import methods_of
from analytics.figures.catalogue import keep_sections, sections_in
from analytics.recipe import Recipe, citations
from analytics.recipe.cluster import Cluster
from analytics.recipe.explain import Study
from analytics.recipe.normalize import Normalize
from analytics.recipe.read import KINDS, KINDS_IN_METHODS, Read
from analytics.recipe.reduce import METHODS
from analytics.recipe.select import Select
from tests.analytics.examples import blobs, cloud, counts, distance_frame, frame, run, run_with_sheet
from tests.support.exports import Exports

# These say how a file is laid out, or are told by another sentence.
UNTOLD = {"kind", "orientation", "id_column", "sample_columns", "decimal"}
COMPANIONS = {"pseudocount": {"log2": True}, "keep_effect": {"remove_batch": "b"}, "min_samples": {"min_value": 1}}


def written(result):
    return methods_of(result.recipe, result.summary)


@pytest.mark.parametrize("method", [*get_args(get_args(Cluster)[0]), *METHODS.values()])
def test_every_method_has_its_words_and_a_reference(method):
    options = method(method=get_args(method.model_fields["method"].annotation)[0])
    assert options.methods_phrase()
    assert options.citations
    assert all(re.match(r".+ \(\d{4}\)\. .+\.$", reference) for reference in options.citations)


@pytest.mark.parametrize("study", Study.__subclasses__())
def test_every_study_has_its_sentence_and_a_reference(study):
    assert not study.__abstractmethods__
    assert study.citations


def other_values(field):
    kinds = [field.annotation, *get_args(field.annotation)]
    choices = [choice for kind in kinds for choice in get_args(kind) if isinstance(choice, str)]
    examples = [value for kind, value in ((bool, True), (int, 3), (float, 2.5), (list[str], ["a"])) if kind in kinds]
    return [value for value in choices or examples or ["a"] if value not in (field.default, "impute")]


@pytest.mark.parametrize("section", [Read, Normalize, Select])
def test_every_value_of_every_preparing_option_changes_the_words(section):
    def words(**options):
        return tuple(section(**options).methods_statements(*["gene", "sample"][: 1 if section is Read else 2]))

    for name in section.model_fields.keys() - UNTOLD:
        base, values = COMPANIONS.get(name, {}), other_values(section.model_fields[name])
        assert len({words(**base), *(words(**base, **{name: value}) for value in values)}) == 1 + len(values) > 1, name
    assert KINDS_IN_METHODS.keys() == KINDS.keys()


def test_the_recommended_recipe_is_told_in_order_with_versions_and_numbered_references():
    result = run(counts(), preset="recommended")
    methods, versions = written(result), result.summary["versions"]
    steps = [
        *(f"CORAZON {versions['corazon']}", f"NumPy {versions['numpy']}", "read counts of 60 genes in 6 samples"),
        *("(TMM) [1].", "(CPM)", "log2(x + 1)", "Each gene was converted to z-scores", "10 reads"),
        *("8 clusters", "(ward.D2) on Euclidean distances [2].", "silhouette", "principal component", "seed was 0"),
    ]
    assert re.search(".*".join(map(re.escape, steps)), methods.paragraph)
    assert methods.references == [citations.TMM, citations.WARD, citations.SILHOUETTE, citations.PCA]
    assert "umap" not in methods.paragraph


def test_what_the_data_decided_is_told():
    points, _ = blobs()
    automatic = written(run(points, cluster={"method": "kmeans", "k": "auto", "components": 30})).paragraph
    assert "first 3 principal components, the genes were grouped into 3 clusters" in automatic
    assert "gap statistic" in automatic
    shifted = run(points, cluster={"method": "meanshift", "quantile": 0.2})
    assert f"bandwidth was {shifted.summary['cluster']['bandwidth']:.4g}" in written(shifted).paragraph


def test_a_method_that_departed_from_its_options_says_so():
    assert "from 30 to 3" in written(run(cloud(10, 4), reduce=[{"method": "tsne"}])).paragraph
    assert "poscounts" in written(run(counts(6, 6) * (1 - np.eye(6)), normalize={"depth": "mrn"})).paragraph


def test_compare_all_tells_only_the_maps_that_were_made():
    points = cloud(8, 3)
    distances = distance_frame(np.linalg.norm(points[:, None] - points, axis=2))
    paragraph = written(run(distances, read={"kind": "distances"}, reduce=[{"method": "all"}])).paragraph
    assert "distances between 8 objects" in paragraph
    assert paragraph.count("scaling of the given distances") == paragraph.count("were mapped") == 3


def test_a_skipped_study_is_not_claimed_and_a_work_is_listed_once():
    recipe = {"objects": "samples", "label": "group", "stability": {"rounds": 2}, "influence": True}
    values, sheet = cloud(5, 8), {"group": list("aaaabbbb")}
    done = written(run_with_sheet(values, sheet, cluster={"method": "kmeans", "k": 2}, **recipe))
    assert "2 bootstrap resamples" in done.paragraph
    assert done.paragraph.count(f"Rand index [{done.references.index(citations.ADJUSTED_RAND) + 1}].") == 2
    skipped = written(run_with_sheet(values, sheet, cluster={"method": "kmeans", "k": 1}, **recipe))
    assert "bootstrap" not in skipped.paragraph


def test_any_study_brings_its_own_sentence_and_references(monkeypatch):
    class Novel:
        citations, can_be_skipped = ("Doe J (2001). A work.",), False

        def methods_sentence(self):
            return "It was done."

    result = run(cloud())
    monkeypatch.setattr(Recipe, "studies", {"novel": Novel()})
    assert "It was done [1]." in written(result).paragraph
    assert written(result).as_text.endswith("\n\n1. Doe J (2001). A work.")


def test_enrichment_is_told_with_its_background(tmp_path):
    (sets := tmp_path / "sets.gmt").write_text("\t".join(["set", "", *(f"g{row}" for row in range(12))]) + "\n")
    methods = written(analytics.analyse(frame(blobs()[0]), {"cluster": {"method": "kmeans", "k": 3}}, gene_sets=sets))
    assert "against the 12 clustered genes" in methods.paragraph
    assert methods.references[-1] == citations.FALSE_DISCOVERIES


def test_the_page_ends_with_the_text_of_the_file_which_older_results_get_too(tmp_path):
    exports = Exports(run(counts(), preset="recommended"), tmp_path)
    *others, last = sections_in(exports.views)
    assert (last.title, f"{last.blocks[0].as_text}\n") == ("Methods", exports.text("methods.txt"))
    keep_sections(exports.views, others)
    assert exports.text("methods.txt") == f"{last.blocks[0].as_text}\n"


def test_the_folds_are_those_that_were_made():
    result = run_with_sheet(cloud(20, 4), {"class": [*"aabb"]}, objects="samples", evaluate={"target": "class"})
    assert "4-fold cross-validation" in methods_of(result._analysis.recipe, result.summary).paragraph
