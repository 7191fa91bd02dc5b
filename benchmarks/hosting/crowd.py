"""50 guests at one address submit and poll, under the default quotas and rate limits."""

import random
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor

from benchmarks.hosting.running import running
from tests.support.instance import ENDLESS, EXAMPLE, wait_until
from tests.support.set_ups import Person, SetUp

PEOPLE, SEED = 50, 1
SECONDS_TO_ARRIVE, SECONDS_OF_POLLING = 8, 15
POLLS_PER_RELOAD = 3
MOST_SLOWDOWN = 3
PAGES = {"Status": "/status", "Job page": ""}


class Crowd:
    """Each person opens the form and submits a table. Their page then asks for the status once a second."""

    def __init__(self, site: SetUp) -> None:
        self.site = site
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.codes: list[int] = []
        dice = random.Random(SEED)
        with ThreadPoolExecutor(PEOPLE) as threads:
            self.visits = list(threads.map(self._visit, [dice.uniform(0, SECONDS_TO_ARRIVE) for _ in range(PEOPLE)]))

    def _visit(self, delay: float) -> tuple[Person, dict[str, str]]:
        time.sleep(delay)
        person = Person(self.site)
        job, started = person.submit(EXAMPLE), time.monotonic()
        for poll in range(SECONDS_OF_POLLING):
            time.sleep(max(0, started + poll - time.monotonic()))
            for page in PAGES if poll % POLLS_PER_RELOAD == 0 else ["Status"]:
                asked = time.perf_counter()
                self.codes.append(person.get(f"/results/{job['id']}{PAGES[page]}").status_code)
                self.seconds[page].append(time.perf_counter() - asked)
        return person, job

    def p95(self, page: str) -> float:
        return statistics.quantiles(self.seconds[page], n=20)[-1]

    def cancel(self) -> None:
        for person, job in self.visits:
            person.post(f"/results/{job['id']}/cancel").raise_for_status()


def run(set_up: type[SetUp]) -> bool:
    with running(set_up, *set_up.PARTS) as site:
        site.wait_for(site.submit(), "download")
        # A job whose process is frozen keeps the others waiting, and leaves the cores idle.
        site.wait_for(endless := site.submit(EXAMPLE, ENDLESS), "running")
        site.freeze(child := site.job_child())
        (idle := Crowd(site)).cancel()
        child.resume()
        (behind_a_long_job := Crowd(site)).cancel()
        site.cancel(endless)
        site.wait_for(site.submit(), "download")
        served = Crowd(site)
        for _, job in served.visits:
            wait_until(lambda job=job: site.column(job, "finished"), "the job has ended")
        endings = Counter(site.column(job, "status") for _, job in served.visits)

    crowds = {"Idle": idle, "On one long job": behind_a_long_job, "On the crowd's jobs": served}
    print(f"| Worker | {' | '.join(f'{page}, p95 in ms' for page in PAGES)} | Answers |")
    for name, crowd in crowds.items():
        cells = [f"{1000 * crowd.p95(page):.1f} ({crowd.p95(page) / idle.p95(page):.1f}×)" for page in PAGES]
        print(f"| {name} | {' | '.join(cells)} | {dict(Counter(crowd.codes))} |")
    print(f"The last crowd's jobs: {dict(endings)}", flush=True)
    return endings == {"download": PEOPLE} and all(
        set(crowd.codes) == {200} and crowd.p95(page) <= MOST_SLOWDOWN * idle.p95(page)
        for crowd in crowds.values()
        for page in PAGES
    )
