import base64
import io
import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import analytics
from analytics.export import folder
from analytics.export.drawing import drawn
from analytics.export.drawing.chart import chart_sheet
from analytics.export.drawing.heatmap import heatmap_sheet
from analytics.export.drawing.look import Look
from analytics.export.settings import FigureSettings
from analytics.figures.chart import Axis, Bars, Cells, Chart, Labels, Line, Panel, Points
from analytics.figures.palette import DISTINCT, PALETTES
from tests.analytics.examples import blobs, cloud, counts, frame, run
from tests.support.page import Page

AWKWARD = ["<img src=x onerror=alert(1)>", r"$\frac{$", "coração", "$a$ & _b"]


def long_names(count):
    return [f"{number}_Wide_Mammary_{'gland_' * 10}"[:60] for number in range(count)]


@pytest.fixture(scope="module")
def small():
    table = frame(counts(24)).set_axis([*AWKWARD, *long_names(2)], axis=1).set_axis([*AWKWARD, *long_names(20)])
    sheet = pd.DataFrame({"$group$": [*AWKWARD[:3]] * 2}, index=table.columns)
    recipe = {
        "cluster": {"method": "hierarchical", "k": 2},
        "reduce": [{"method": "pca", "dimensions": 3}, {"method": "mds"}],
    }
    recipe |= {"normalize": {"log2": True}, "markers": True, "influence": True}
    return Page(analytics.analyse(table, recipe, samples=sheet))


@pytest.fixture(scope="module")
def large():
    table = frame(counts(300, 400)).set_axis(long_names(400), axis=1)
    return Page(run(table, normalize={"log2": True}, cluster={"method": "hierarchical", "k": 200}))


def texts_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def faults_in(chart, **settings):
    """The texts that touch another or leave the paper, as matplotlib's own renderer measures them."""
    look = Look(FigureSettings(**settings))
    with style.context(["default", look.style]):
        figure = (chart_sheet if isinstance(chart, Chart) else heatmap_sheet)(chart, look).figure
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = figure.axes[0].texts
        # A text's box has some air around its letters.
        boxes = [(it.get_text(), it.get_window_extent(renderer).padded(-0.08 * look.em)) for it in texts]
    assert boxes
    cut = [text for text, box in boxes if figure.bbox.count_contains(box.corners()) < 4]
    return cut + [(one[0], other[0]) for one, other in combinations(boxes, 2) if one[1].overlaps(other[1])]


def test_no_label_collides_or_is_cut_off_with_few_samples_and_long_names(small):
    assert {name: faults for name in small.figures if (faults := faults_in(small.chart(name)))} == {}


@pytest.mark.parametrize("name", ["heatmap", "profiles", "silhouettes", "pca", "distributions", "correlations"])
def test_no_label_collides_or_is_cut_off_with_400_samples_and_200_clusters(large, name):
    assert faults_in(large.chart(name)) == []


@pytest.mark.parametrize("name", ["heatmap", "sample_pca", "libraries", "markers_1", "maps"])
def test_no_label_collides_or_is_cut_off_in_one_column_with_long_titles(small, name):
    words = dict.fromkeys(("title", "x_label", "y_label"), "A rather long label " * 5)
    assert faults_in(small.chart(name), width=85, height=110, caption=True, **words) == []


def test_names_appear_as_written(small):
    heatmap = texts_in(drawn(small.chart("heatmap"), "svg", FigureSettings(title=AWKWARD[3], x_label="a\x00b")))
    assert [heatmap.count(name) for name in AWKWARD] == [3, 3, 3, 3]
    assert heatmap.count("$group$") == 2
    assert "a b" in heatmap
    assert set(AWKWARD) <= set(texts_in(drawn(small.chart("libraries"), "svg")))
    assert set(AWKWARD[:3]) <= set(texts_in(drawn(small.chart("sample_pca"), "svg")))


def test_each_format_has_the_size_that_was_asked_for_and_a_pdf_keeps_its_text(small):
    settings, chart = FigureSettings(width=127, height=101.6, dpi=100), small.chart("heatmap")
    assert Image.open(io.BytesIO(drawn(chart, "png", settings))).size == (500, 400)
    assert b'width="360pt" height="288pt"' in drawn(chart, "svg", settings)
    pdf = drawn(chart, "pdf", settings)
    assert b"/MediaBox [ 0 0 360 288 ]" in pdf
    assert (b"/ToUnicode" in pdf, b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, True, False)


@pytest.mark.parametrize("name", ["heatmap", "pca", "profiles", "silhouettes"])
def test_a_cluster_has_the_pages_colour_unless_another_palette_is_chosen(small, name):
    own, dark = (drawn(small.chart(name), "svg", FigureSettings(palette=it)).decode() for it in ("page", "dark"))
    assert all(colour in own and colour not in dark for colour in DISTINCT[:2])
    assert all(colour in dark for colour in PALETTES["dark"][:2])


def test_cells_lie_where_their_names_are_in_the_colours_of_the_chosen_range():
    cells = Cells(np.array([[0.0, 5], [10, 20]]))
    chart = Chart("", [Panel(Axis.named("ab"), Axis.named("cd", down=True), [cells])])
    settings = FigureSettings(scale="greys", low=5, high=10, width=100, height=100, dpi=50)
    picture = np.asarray(Image.open(io.BytesIO(drawn(chart, "png", settings))).convert("L"))
    assert picture[np.ix_([50, 150], [50, 150])].tolist() == [[255, 255], [0, 0]]


def test_only_a_big_cloud_is_rasterized_and_its_text_is_not():
    def svg(count):
        return drawn(Chart("Cloud", [Panel(Axis("Across"), Axis(), [Points(*cloud(count, 2).T)])]), "svg")

    assert b"<image" not in svg(500)
    picture = re.search(rb'base64,\s*([^"]+)"', big := svg(6000))[1]
    assert Image.open(io.BytesIO(base64.b64decode(picture))).width > 1500
    assert {"Cloud", "Across"} <= set(texts_in(big))


def test_a_map_in_depth_names_its_three_axes(small):
    chart = small.chart("pca", z="PC3")
    assert {chart.panels[0].x.title, chart.panels[0].y.title, "Deep"} <= set(
        texts_in(drawn(chart, "svg", FigureSettings(z_label="Deep")))
    )


@pytest.mark.parametrize("values", [[0, 0], [1e300, -1e300], [1e-200, 2e-200], [1e6, 1e6 + 0.01], [np.nan, np.nan]])
def test_extreme_values_draw(values):
    x, y = np.arange(2), np.array(values, dtype=float)
    marks = [Bars(y), Line(x, y), Points(x, y, values=y, name="Scale"), Labels(x, y, "ab")]
    assert "Scale" in texts_in(drawn(Chart("", [Panel(Axis.named("ab"), Axis(), marks)]), "svg"))


def test_a_tree_of_1500_equal_rows_draws():
    table = np.vstack([np.tile([1.0, 2, 4], (1500, 1)), cloud(5, 3)])
    page = Page(run(table, read={"kind": "logged"}, cluster={"method": "hierarchical", "k": 2}))
    assert "Heatmap" in texts_in(drawn(page.chart("heatmap"), "svg"))


def test_a_folder_gets_only_the_first_clusters_trees(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "MOST_IN_SERIES", 2)
    run(blobs()[0], read={"kind": "measurements"}, cluster={"method": "kmeans", "k": 3}, markers=True).write(tmp_path)
    assert {file.name for file in tmp_path.glob("markers*.svg")} == {"markers_1.svg", "markers_2.svg"}
