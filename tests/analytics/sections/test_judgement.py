from analytics.figures.chart import Line
from tests.analytics.examples import blobs, run
from tests.support.page import Page


def test_the_silhouette_plot_is_thinned_but_keeps_each_clusters_size_and_extremes():
    result = run(blobs((3000, 2000, 100))[0], cluster={"method": "hierarchical", "k": 3})
    lines = [mark for mark in Page(result).marks("silhouettes") if isinstance(mark, Line)]
    widths = result.tables["clusters"].groupby("cluster")["silhouette"]
    assert [line.x[-1] - line.x[0] for line in lines] == [3000, 2000, 100]
    assert [(line.y[0], line.y[-1]) for line in lines] == list(zip(widths.max(), widths.min(), strict=True))
    assert sum(len(line.x) for line in lines) < 2500


def test_the_chosen_bandwidth_is_marked_on_its_curve():
    result = run(blobs()[0], cluster={"method": "meanshift"})
    bandwidth, page = result.summary["cluster"]["bandwidth"], Page(result)
    chosen = page.marks("bandwidths")[-1]
    assert (chosen.name, chosen.x[0], chosen.y[0]) == ("Chosen", bandwidth, 3)
    assert result.tables["bandwidths"].loc[bandwidth, "clusters"] == 3
    assert "bandwidths" in page.as_sent()
