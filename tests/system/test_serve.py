import signal
import socket
import subprocess

import psutil
import pytest

from tests.support.instance import ENDLESS, EXAMPLE, Instance, wait_until, wait_until_gone
from tests.support.set_ups import Embedded


@pytest.fixture
def silent_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.mark.parametrize(
    ("number", "has_broker"), [(signal.SIGINT, False), (signal.SIGKILL, True)], ids=["ctrl-c, Redis down", "kill-9"]
)
def test_no_process_outlives_serve_and_its_job_is_handed_back(tmp_path, silent_port, number, has_broker):
    with Embedded(tmp_path, REDIS_URL="" if has_broker else f"redis://127.0.0.1:{silent_port}/0") as site:
        site.start("serve").wait_for(job := site.submit(EXAMPLE, ENDLESS), "running")
        wait_until(lambda: site.url in site.log, "the address is printed")
        processes = site.processes("serve")
        listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
        assert listening == {"127.0.0.1"}
        site.parts["serve"].send_signal(number)
        wait_until_gone(processes)
        assert (site.column(job, "status"), site.column(job, "interruptions")) == ("queued", 0)
        assert "Traceback" not in site.log


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    site = Instance(tmp_path)
    with socket.create_server(("127.0.0.1", site.port)):
        command = [*site.command, "serve", "--port", str(site.port)]
        done = subprocess.run(command, env=site.environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith(f"Port {site.port} is already in use.")
