import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from analytics import analyse
from analytics.sections.makeup import sections
from tests.analytics.examples import blobs, frame, run

THREE = {"method": "kmeans", "k": 3}
POINTS = blobs()[0]


def charts_of(result):
    found = [section.blocks[0].source for section in sections(result._analysis, None)]
    return {name: chart for choice in found for name, chart in zip(choice.names, choice.charts, strict=True)}


def test_shares_are_those_of_the_cross_table():
    biotype = ["coding"] * 48 + [None] * 2 + ["lncRNA"] * 8 + ["coding"] * 2
    table = frame(POINTS, side=["left", "right"] * 30, biotype=biotype, symbol=[f"S{row}" for row in range(60)])
    result = run(table, cluster=THREE)
    charts, clusters = charts_of(result), result.tables["clusters"].fillna("Not known")
    assert list(charts) == ["biotype", "side"]
    expected = pd.crosstab(clusters["cluster"], clusters["biotype"], normalize="index", margins=True)
    drawn = pd.DataFrame({bars.name: bars.values for bars in charts["biotype"].panels[0].marks})
    assert_allclose(drawn[expected.columns], 100 * expected)
    assert 'cluster 3 differs most: 8 of its 10 genes (80%) are "lncRNA", against 13%' in charts["biotype"].caption
    assert charts["side"].caption.startswith("No cluster stands out")


def test_samples_are_made_up_of_their_annotation_with_rare_classes_as_one():
    table = frame(POINTS.T)
    sheet = pd.DataFrame({"sample": table.columns, "donor": [f"d{column % 20}" for column in range(60)]})
    chart = charts_of(analyse(table, {"objects": "samples", "cluster": THREE}, samples=sheet))["donor"]
    marks = chart.panels[0].marks
    assert (len(marks), marks[-1].name) == (13, "Other classes")
    assert_allclose(np.sum([bars.values for bars in marks], axis=0), 100)


def test_there_is_no_section_without_classes_or_clusters():
    assert charts_of(run(POINTS, cluster=THREE)) == charts_of(run(frame(POINTS, side=["a", "b"] * 30))) == {}
