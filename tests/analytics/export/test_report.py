from base64 import b64decode
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from analytics.export import report
from analytics.figures.blocks import figures_in
from analytics.figures.catalogue import sections_in
from tests.analytics.examples import blobs, cloud, frame, run
from tests.support.exports import Exports

NAMES = ["<img src=x onerror=alert(1)>", "$\\frac{$", "coração"]


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    table = frame(blobs((4, 3, 2))[0]).rename(index=dict(zip(["g0", "g4", "g7"], NAMES, strict=True)))
    table = table.rename(columns={"s1": NAMES[1], "s2": NAMES[2]})
    return Exports(run(table, cluster={"method": "hierarchical", "k": 3}), tmp_path_factory.mktemp("report"))


@pytest.fixture(scope="module")
def page(exports):
    return BeautifulSoup(exports.text("report.html"), "html.parser")


def test_it_has_no_script_and_refers_to_nothing_outside_itself(page):
    assert not page.select("script, link, iframe, object, [onerror]")
    assert all(tag["src"].startswith("data:image/") for tag in page.select("[src]"))
    assert all(page.select(tag["href"]) for tag in page.select("[href]"))
    assert "url(" not in page.style.text


def test_it_has_every_section_figure_and_note(exports, page):
    sections, summary = sections_in(exports.views), exports.result.summary
    assert [title.text for title in page.select("section h2")] == [section.title for section in sections]
    assert [it["alt"] for it in page.select("img")] == [it.label for it in figures_in(sections) if it.name != "gene"]
    for text in [summary["recipe_in_words"], *summary["notes"], sections[-1].blocks[0].paragraph]:
        assert text in page.text
    assert page.find("dt", string="Clusters").next_sibling.text == "3"


def test_names_appear_as_written_in_tables_and_figures(page):
    assert all(name in page.table.text for name in NAMES)
    heatmap = "".join(ElementTree.fromstring(b64decode(page.img["src"].partition(",")[2])).itertext())
    assert all(name in heatmap for name in NAMES[1:])


def test_of_a_figure_for_each_cluster_only_the_first_are_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr("analytics.export.drawing.drawn", lambda chart, file_format: b"<svg/>")
    text = Exports(run(cloud(60, 4), cluster={"method": "kmeans", "k": 20}, markers=True), tmp_path).text("report.html")
    markers = BeautifulSoup(text, "html.parser").select_one("#markers")
    assert (len(markers.select("img")), len(markers.select("h3"))) == (report.MOST_PARTS_DRAWN, 20)
    assert "on the result page only" in markers.text
