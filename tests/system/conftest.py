"""Real PostgreSQL and Redis servers, each on its own port and folder."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.instance import free_port, wait_until
from tests.support.needs import program


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def postgres_url():
    initdb = Path(program("initdb", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin")))).resolve()
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder}
        subprocess.run(
            [initdb, "-D", folder, "-U", "corazon", "-E", "UTF8", "-A", "trust", "--no-sync"], check=True, **options
        )
        port = str(free_port())
        with running([initdb.with_name("postgres"), "-D", folder, "-p", port, "-k", folder], **options):
            ready = [initdb.with_name("pg_isready"), "-q", "-h", "127.0.0.1", "-p", port]
            wait_until(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL is ready")
            yield f"postgresql://corazon@127.0.0.1:{port}/postgres"


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    with running([program("redis-server"), "--port", str(port), "--bind", "127.0.0.1", "--save", ""], cwd=tmp_path):
        wait_until(lambda: accepts_connections(port), "Redis is ready")
        yield f"redis://127.0.0.1:{port}/0"
