"""A real CORAZON for a test: its own processes, port and data folder."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from tests.support.needs import CHECKOUT

EXAMPLE = CHECKOUT / "static" / "examples" / "simulated_tissues.tsv"
# Long enough to be seen running, cancelled or killed, on any machine.
ENDLESS = {"preset": "recommended", "cluster": {"method": "kmeans", "k": 1000, "restarts": 10_000}}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if found := condition():
                return found
        time.sleep(0.05)
    raise AssertionError(f"Gave up waiting until {what}.")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until_gone(processes):
    wait_until(lambda: not any(map(is_alive, processes)), "the processes are gone")


def _as_submitter(job):
    return {"Authorization": f"Bearer {job['key']}"}


class Instance:
    def __init__(self, folder, command=(sys.executable, "-m", "corazon_web"), **settings):
        self.folder, self.command, self.port = Path(folder), list(command), free_port()
        self.data = self.folder / "data"
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"CORAZON_DATA_DIR": str(self.data), "DATABASE_URL": "", "REDIS_URL": ""}
        self.environment |= {"CORAZON_WARM_UMAP": "off"} | settings
        self.parts = {}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill(*self.parts)
        print(self.log)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self, *parts):
        """A part is named by its command. A second worker is "worker 2"."""
        for part in parts:
            command = part.split()[0]
            options = [] if command == "worker" else ["--port", str(self.port)]
            with (self.folder / "log").open("a") as log:
                self.parts[part] = subprocess.Popen(
                    [*self.command, command, *options],
                    cwd=self.folder,
                    env=self.environment,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            if command != "worker":
                wait_until(lambda part=part: self._is_up(part), "the site answers")
        return self

    def _is_up(self, part):
        assert self.parts[part].poll() is None, self.log
        return requests.get(f"{self.url}/healthz").ok

    def processes(self, part):
        with suppress(psutil.NoSuchProcess):
            first = psutil.Process(self.parts[part].pid)
            return [first, *first.children(recursive=True)]
        return []

    def kill(self, *parts):
        for part in parts:
            processes = self.processes(part)
            # Frozen first, none of them can react to another's death.
            for number in (signal.SIGSTOP, signal.SIGKILL):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        process.send_signal(number)
            self.parts.pop(part).wait()
            wait_until_gone(processes)

    def submit(self, table=EXAMPLE, recipe=None):
        data = {"recipe": json.dumps({"preset": "recommended"} if recipe is None else recipe)}
        response = requests.post(
            f"{self.url}/api/v1/jobs", data=data, files={"table": (table.name, table.read_bytes())}
        )
        assert response.status_code == 202, response.text
        return response.json()

    def state(self, job):
        return requests.get(f"{self.url}/api/v1/jobs/{job['id']}").json()

    def wait_for(self, job, status):
        def reached():
            state = self.state(job)
            assert state["status"] in (status, "queued", "running"), state
            return state if state["status"] == status else None

        return wait_until(reached, f"the job's status is {status}")

    def cancel(self, job):
        requests.post(f"{self.url}/api/v1/jobs/{job['id']}/cancel", headers=_as_submitter(job)).raise_for_status()

    def delete(self, job):
        return requests.delete(f"{self.url}/api/v1/jobs/{job['id']}", headers=_as_submitter(job))

    def file(self, job, name):
        response = requests.get(f"{self.url}/api/v1/jobs/{job['id']}/files/{name}")
        response.raise_for_status()
        return response.content
