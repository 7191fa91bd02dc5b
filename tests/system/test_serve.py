import signal
import socket
import subprocess

import psutil
import pytest

from tests.support.instance import ENDLESS, Instance, is_alive, wait_until


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_no_process_outlives_serve(tmp_path, number):
    with Instance(tmp_path).start("serve") as site:
        site.wait_for(site.submit(recipe=ENDLESS), "running")
        wait_until(lambda: site.url in site.log, "the address is printed")
        processes = site.processes("serve")
        listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
        assert listening == {"127.0.0.1"}
        site.parts["serve"].send_signal(number)
        wait_until(lambda: not any(map(is_alive, processes)), "every process has stopped")
        assert "Traceback" not in site.log


def test_accepted_jobs_survive_kill_9_of_every_process(tmp_path):
    slow = ENDLESS | {"cluster": ENDLESS["cluster"] | {"k": 100, "restarts": 400}}
    with Instance(tmp_path, CORAZON_JOB_LEASE_SECONDS="3").start("serve") as site:
        running, queued = site.submit(recipe=slow), site.submit()
        site.wait_for(running, "running")
        site.kill("serve")
        site.start("serve")
        for job in (running, queued):
            assert "clusters.tsv" in site.wait_for(job, "download")["files"]
        assert "Job 1, attempt 2: done" in site.log
        assert [folder.name for folder in (site.data / "results" / "1").iterdir()] == ["2"]
        assert running["id"] not in site.log


def test_cancelling_frees_the_worker(tmp_path):
    with Instance(tmp_path).start("serve") as site:
        endless, next_job = site.submit(recipe=ENDLESS), site.submit()
        site.wait_for(endless, "running")
        # What a reader finds when it takes a message that is still being written.
        (site.data / "broker" / "messages" / "0_half.jobs.msg").write_text('{"body": ')
        site.cancel(endless)
        site.wait_for(next_job, "download")
        assert site.state(endless)["status"] == "cancelled"
        assert "Traceback" not in site.log


def test_a_port_in_use_gets_a_plain_message(tmp_path):
    site = Instance(tmp_path)
    with socket.create_server(("127.0.0.1", site.port)):
        command = [*site.command, "serve", "--port", str(site.port)]
        done = subprocess.run(command, env=site.environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert done.stderr.startswith(f"Port {site.port} is already in use.")
