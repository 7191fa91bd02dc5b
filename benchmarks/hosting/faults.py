"""200 jobs on two workers, under 20 faults whose order and moments come from a seed."""

import random
import signal
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import cycle, islice
from typing import Any

import psutil
import redis
import requests

from benchmarks.hosting.running import running
from tests.support.instance import wait_until, wait_until_gone
from tests.support.set_ups import Embedded, Lab, SetUp

FAULTS, JOBS_PER_FAULT, SEED = 20, 10, 1
LEASE_SECONDS = 3
OUTAGE_SECONDS = LEASE_SECONDS + 2
SECOND_WORKER = "worker 2"


def busy_worker(site: SetUp) -> psutil.Process:
    """The one that claimed a job last, if it still lives."""
    own = {process.pid: process for part in site.parts for process in site.processes(part)}
    ((name,),) = site.sql("SELECT worker FROM jobs_job WHERE started IS NOT NULL ORDER BY started DESC LIMIT 1")
    return own.get(int(name.rpartition(":")[2])) or site.process("worker")


def end_and_revive(site: SetUp, process: psutil.Process, number: int = signal.SIGKILL) -> None:
    family = [process, *process.children()]
    process.send_signal(number)
    wait_until_gone(family)
    site.revive(process)


def kill_worker(site: SetUp) -> None:
    end_and_revive(site, busy_worker(site))


def restart_worker(site: SetUp) -> None:
    end_and_revive(site, busy_worker(site), signal.SIGTERM)


def kill_web(site: SetUp) -> None:
    end_and_revive(site, site.process("web"))


def kill_children(site: SetUp) -> None:
    for child in busy_worker(site).children():
        with suppress(psutil.NoSuchProcess):
            child.kill()


def kill_everything(site: SetUp) -> None:
    site.kill(*site.parts)
    site.start(SECOND_WORKER, *site.PARTS)


def freeze_worker(site: SetUp) -> None:
    site.freeze(worker := busy_worker(site))
    time.sleep(2 * OUTAGE_SECONDS)
    worker.resume()


def lock_sqlite(site: Embedded) -> None:
    with closing(site.connect()) as database:
        database.execute("BEGIN IMMEDIATE")
        time.sleep(OUTAGE_SECONDS)


def empty_redis(site: Lab) -> None:
    with redis.Redis.from_url(site.redis.url) as broker:
        broker.flushall()


def kill_redis(site: Lab) -> None:
    with site.redis.down(signal.SIGKILL):
        time.sleep(OUTAGE_SECONDS)


def restart_postgres(site: Lab) -> None:
    with site.postgres.down():
        time.sleep(OUTAGE_SECONDS)


def crash_postgres(site: Lab) -> None:
    site.postgres.stop(signal.SIGQUIT)
    site.postgres.start()


OF_PROCESSES = [kill_worker, restart_worker, kill_web, kill_children, kill_everything, freeze_worker]
KINDS: dict[type[SetUp], list[Callable[[Any], None]]] = {
    Embedded: [*OF_PROCESSES, lock_sqlite],
    Lab: [*OF_PROCESSES, empty_redis, kill_redis, restart_postgres, crash_postgres],
}


def mark(number: int) -> bytes:
    """What every gene's ID starts with in that job, so that one job's result cannot pass for another's."""
    return b"job%03d_" % number


def submit(site: SetUp, number: int) -> dict[str, str]:
    """As a script would, it tries until the job is accepted."""
    header, *rows = site.small_table.read_bytes().splitlines(keepends=True)
    files = {"table": ("counts.tsv", header + b"".join(mark(number) + row for row in rows))}

    def accepted() -> dict[str, str] | None:
        with suppress(requests.RequestException):
            answer = requests.post(f"{site.url}/api/v1/jobs", files=files, timeout=60)
            return answer.json() if answer.status_code == 202 else None
        return None

    time.sleep(0.1)
    return wait_until(accepted, "the job is accepted")


def count(site: SetUp, condition: str) -> int:
    return site.sql(f"SELECT count(*) FROM jobs_job WHERE {condition}")[0][0]


def run(set_up: type[SetUp]) -> bool:
    dice = random.Random(SEED)
    faults = list(islice(cycle(KINDS[set_up]), FAULTS))
    dice.shuffle(faults)
    lease = {"CORAZON_JOB_LEASE_SECONDS": str(LEASE_SECONDS)}
    with running(set_up, SECOND_WORKER, *set_up.PARTS, **lease) as site, ThreadPoolExecutor(1) as script:
        site.keep_ledger()
        site.wait_for(undisturbed := submit(site, 0), "download")
        expected, submissions, in_mid_job = site.tables(undisturbed), [], 0
        for fault in faults:
            before = len(submissions)
            submissions += [script.submit(submit, site, before + 1 + at) for at in range(JOBS_PER_FAULT)]
            ended = before + dice.randint(1, JOBS_PER_FAULT // 2)
            wait_until(lambda ended=ended: count(site, "finished IS NOT NULL") > ended, "more jobs have ended")
            time.sleep(dice.uniform(0, 0.2))
            in_mid_job += count(site, "status = 'running'") > 0
            fault(site)
        jobs = [submission.result() for submission in submissions]
        wait_until(lambda: not count(site, "finished IS NULL"), "every job has ended")

        harm = dict.fromkeys(("Lost or failed", "Ended twice", "With other tables"), 0)
        for number, job in enumerate(jobs, 1):
            is_done = wait_until(lambda job=job: site.state(job), "the site answers")["status"] == "download"
            own = {name: table.replace(mark(0), mark(number)) for name, table in expected.items()}
            harm["Lost or failed"] += not is_done
            harm["Ended twice"] += len(site.endings(job)) > 1
            harm["With other tables"] += is_done and site.tables(job) != own
        print(", ".join(f"{name} ×{times}" for name, times in Counter(it.__name__ for it in faults).items()))
        figures = {"Jobs accepted": len(jobs), "Faults that met a running job": in_mid_job}
        figures |= {"Jobs that were started again": count(site, "attempt > 1")} | harm
        print("\n".join(f"| {name} | {figure} |" for name, figure in figures.items()), flush=True)
    return not any(harm.values())
