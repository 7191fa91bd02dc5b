"""How much a result's first view transfers, and how soon its heatmap shows. `python -m benchmarks.first_view`"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.tables import write_counts
from tests.support.chromium import launch
from tests.support.instance import Instance

SAMPLES, VISITS = 40, 5
MOST_BYTES, MOST_SLOWDOWN = 1_000_000, 2
RECIPE = {"preset": "recommended", "select": {"min_reads": None}}
DATA_BYTES = """() => [...performance.getEntriesByType('navigation'), ...performance.getEntriesByType('resource')]
    .filter(({ name }) => !name.endsWith('.js')).reduce((sum, { transferSize }) => sum + transferSize, 0)"""


def visit(browser: Browser, address: str) -> tuple[float, int]:
    """With an empty cache, in a window high enough to hold the whole heatmap."""
    with browser.new_context(viewport={"width": 1400, "height": 1600}) as context:
        page, started = context.new_page(), time.perf_counter()
        page.goto(address, wait_until="commit")
        page.wait_for_selector("[data-figure=heatmap][aria-busy=false] canvas")
        seconds = time.perf_counter() - started
        page.wait_for_load_state("networkidle")
        return seconds, page.evaluate(DATA_BYTES)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, Instance(folder).start("serve") as site, sync_playwright() as driver:
        browser, jobs = launch(driver), dict[int, Any]()
        for genes in (2000, 60_000):
            write_counts(genes, SAMPLES, table := Path(folder, "counts.csv"))
            site.wait_for(jobs.setdefault(genes, site.submit(table, RECIPE)), "download")
        print("| Genes | Data, kB | Seconds to the heatmap |\n|---|---|---|")
        rows = []
        for genes, job in jobs.items():
            seconds, sizes = zip(
                *(visit(browser, f"{site.url}/results/{job['id']}") for _ in range(VISITS)), strict=True
            )
            rows.append((statistics.median(seconds), max(sizes)))
            print(f"| {genes:,} × {SAMPLES} | {max(sizes) / 1000:.0f} | {rows[-1][0]:.2f} |")
    (small, _), (large, size) = rows
    return 0 if size < MOST_BYTES and large < MOST_SLOWDOWN * small else 1


if __name__ == "__main__":
    sys.exit(main())
