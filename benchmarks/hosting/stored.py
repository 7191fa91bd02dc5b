"""The same pages on an empty instance, on one with just enough jobs to fill its lists, and on one with 100,000."""

import json
import statistics
import subprocess
import time
from contextlib import ExitStack

import requests

from benchmarks.hosting.running import running
from tests.support.set_ups import Lab, SetUp

COUNTS = (0, 100, 100_000)
VISITS, WARM_UP_VISITS = 40, 10
MOST_SLOWDOWN = 2
PAGES = {
    "Results, of the owner of half the jobs": ("owner", "/results"),
    "The same, searched for a common word": ("owner", "/results?find=liver"),
    "The same, searched for a word that no job has": ("owner", "/results?find=kidney"),
    "The same, searched for a word that one job in 500 has": ("owner", "/results?find=spleen"),
    "The same, searched for one old job": ("owner", "/results?find=run+12346"),
    "The same, searched for two common words that no job has both of": ("owner", "/results?find=liver+heart"),
    "The same, searched for a part of every job's status": ("owner", "/results?find=down"),
    "A search with no match, by a user with 125 jobs": ("other", "/results?find=kidney"),
    "Results, of a guest": ("guest", "/results"),
    "A finished job's page": ("guest", "/results/{finished}"),
    "A waiting job's page": ("guest", "/results/{waiting}"),
    "Its status": ("guest", "/results/{waiting}/status"),
    "Its status, by the API": ("token", "/api/v1/jobs/{waiting}"),
    "The API's list": ("token", "/api/v1/jobs"),
    "Admin: overview": ("admin", "/admin"),
    "Admin: jobs": ("admin", "/admin/jobs"),
    "Admin: the jobs of a user with 125": ("admin", "/admin/jobs?find=user0"),
    "Admin: a search that finds no job": ("admin", "/admin/jobs?find=nobody"),
    "Admin: users": ("admin", "/admin/users"),
}


class Filled:
    def __init__(self, site: SetUp, count: int) -> None:
        site.wait_for(finished := site.submit(), "download")
        # The copies have no files, so the waiting ones must stay so.
        site.kill("worker")
        code = f"from benchmarks.hosting.filling import fill; fill({count})"
        command = [*site.command, "manage", "shell", "--no-imports", "--command", code]
        self.facts = json.loads(subprocess.check_output(command, env=site.environment)) | {"finished": finished["id"]}
        if isinstance(site, Lab):
            site.sql("VACUUM ANALYZE")  # PostgreSQL does this by itself as a table grows, and SQLite does not.
        self.url, self.browser = site.url, requests.Session()

    def seconds_for(self, who: str, path: str) -> float:
        address, started = self.url + path.format(**self.facts), time.perf_counter()
        answer = self.browser.get(address, headers=self.facts["headers"][who], allow_redirects=False)
        assert answer.status_code == 200, (path, answer.status_code)
        return time.perf_counter() - started


def run(set_up: type[SetUp]) -> bool:
    ratios = []
    with ExitStack() as stack:
        sites = [Filled(stack.enter_context(running(set_up, "worker", "web")), count) for count in COUNTS]
        print(f"| Page | {' | '.join(f'{count:,} jobs, ms' for count in COUNTS)} | Over empty | Over full lists |")
        for name, page in PAGES.items():
            # In turns, so that whatever else the machine does slows all alike.
            rounds = [[site.seconds_for(*page) for site in sites] for _ in range(WARM_UP_VISITS + VISITS)]
            medians = [statistics.median(times) for times in zip(*rounds[WARM_UP_VISITS:], strict=True)]
            empty, full, large = medians
            ratios.append(large / empty)
            cells = [*(f"{1000 * it:.1f}" for it in medians), f"{large / empty:.1f}×", f"{large / full:.1f}×"]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    return max(ratios) <= MOST_SLOWDOWN
