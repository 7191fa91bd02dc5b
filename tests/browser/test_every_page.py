"""What must hold on every page: it is accessible, and names stay as they were written."""

import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import requests
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.instance import ENDLESS, EXAMPLE
from tests.support.steps import choose_file, draw_all, drawn, find, previewed, sign_up

AWKWARD = ["<img src=x onerror=alert(1)>", "$\\frac{$", "coração", "%{x}&amp;"]
EVERYTHING = {"preset": "recommended", "stability": {"rounds": 3}, "influence": True, "markers": True}


def serious_faults(page):
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    return [(page.url, fault["id"], fault["nodes"][0]["html"][:200]) for fault in serious]


def open_job(site, page, recipe, **tables):
    files = {role: (f"{role}.csv", table.to_csv(index_label="id")) for role, table in tables.items()}
    job = requests.post(f"{site.url}/api/v1/jobs", data={"recipe": json.dumps(recipe)}, files=files).json()
    site.wait_for(job, "download")
    page.goto(f"/results/{job['id']}")


def counts(genes, samples):
    random = np.random.default_rng(0)
    levels = random.lognormal(5, 1, (4, len(samples)))[np.arange(len(genes)) % 4]
    return pd.DataFrame(random.poisson(levels), genes, samples)


def test_the_pages_around_a_result_are_accessible(site, page):
    running = site.submit(recipe=ENDLESS)
    # The page is left as it stands, so that the job need not keep the cores busy while it is examined.
    page.route("**/status", lambda route: None)
    page.goto(f"/results/{running['id']}")
    site.cancel(running)
    faults = serious_faults(page)
    for address in ("/results", "/results/none", "/nowhere", "/login", "/signup", "/help/", "/help/scripting"):
        page.goto(address)
        faults += serious_faults(page)
    sign_up(page, "reader_of_pages")
    choose_file(page, EXAMPLE)
    previewed(page)
    page.evaluate(
        "document.querySelectorAll('details, [data-shown-if]').forEach(it => (it.open = !(it.hidden = false)))"
    )
    faults += serious_faults(page)
    page.goto("/account")
    assert faults + serious_faults(page) == []


def test_a_full_result_is_accessible_and_shows_awkward_names_as_written(site, page):
    page.on("dialog", lambda dialog: pytest.fail(dialog.message))
    samples = [*AWKWARD, *"abcd"]
    table = counts([*AWKWARD, *(f"g{n}" for n in range(20))], samples)
    sheet = pd.DataFrame({AWKWARD[0]: AWKWARD[:2] * 4}, samples)
    compare = {"by": AWKWARD[0], "groups": AWKWARD[:2]}
    open_job(
        site,
        page,
        EVERYTHING | {"compare": compare, "reduce": [{"method": "pca"}, {"method": "ca"}]},
        table=table,
        samples=sheet,
    )
    find(page, AWKWARD[0])
    page.get_by_role("button", name="List", exact=True).click()
    expect(page.locator("#gene h3")).to_contain_text(AWKWARD[0])
    expect(page.locator("#selected td").nth(1)).to_have_text(AWKWARD[0])
    draw_all(page)
    assert drawn(page, "libraries").locator(".xtick text").all_text_contents()[1:4] == AWKWARD[1:]
    assert serious_faults(page) == []

    page.get_by_role("button", name="Clear").click()
    bar = drawn(page, "libraries").locator(".point").first
    bar.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(AWKWARD[0])
    expect(page.locator("main img[src=x]")).to_have_count(0)


@pytest.mark.parametrize(("samples", "k"), [(6, 2), (400, 200)])
def test_labels_neither_collide_nor_get_cut_off(site, page, samples, k):
    def long_names(count):
        return [f"{number}W".ljust(60, "m") for number in range(count)]

    recipe = {"preset": "recommended", "cluster": {"k": k}}
    open_job(site, page, recipe, table=counts(long_names(220), long_names(samples)))
    boxes_in = (
        """(plot, labels) => [plot, ...plot.querySelectorAll(labels)].map(it => it.getBoundingClientRect().toJSON())"""
    )
    for name in ("profiles", "libraries", "correlations", "sample_pca", "silhouettes"):
        plot = drawn(page, name).locator(".js-plotly-plot").last
        frame, *boxes = plot.evaluate(boxes_in, ".xtick text, .ytick text, .xtitle, .ytitle, .annotation-text")
        assert boxes
        assert all(overlap(frame, box) > 0.9 * overlap(box, box) for box in boxes), name
        assert all(overlap(a, b) < 0.2 * overlap(a, a) for a, b in combinations(boxes, 2)), name
    expect(drawn(page, "heatmap").locator(".caption")).to_have_text(re.compile(f"220 genes by {samples} samples"))


def overlap(a, b):
    sides = [min(a[high], b[high]) - max(a[low], b[low]) for low, high in (("left", "right"), ("top", "bottom"))]
    return max(sides[0], 0) * max(sides[1], 0)
