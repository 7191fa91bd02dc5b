"""What a lab's instance runs on, for real: PostgreSQL and Redis, each on its own port, and a disk that can fill."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.instance import free_port, wait_until
from tests.support.needs import program


class Server:
    """It runs inside a `with` block, and can be stopped and started again there."""

    user = None

    def __init__(self):
        self.port = free_port()
        self._process = None

    def __enter__(self):
        self.folder = tempfile.mkdtemp(prefix="corazon-server-")
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _prepare(self):
        pass

    def start(self):
        with Path(self.folder, "log").open("a") as log:
            self._process = subprocess.Popen(self._command(), stdout=log, stderr=log, user=self.user, cwd=self.folder)
        wait_until(self._is_ready, f"{type(self).__name__} is ready")

    def stop(self, number=signal.SIGINT):
        if self._process:
            self._process.send_signal(number)
            self._process.wait()
            self._process = None

    @contextmanager
    def down(self, number=signal.SIGINT):
        self.stop(number)
        try:
            yield
        finally:
            self.start()


class Postgres(Server):
    """SIGINT ends its sessions and shuts it down. SIGQUIT is a crash, from which it has to recover."""

    # It refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None

    @property
    def url(self):
        return f"postgresql://corazon@127.0.0.1:{self.port}/postgres"

    def _prepare(self):
        initdb = Path(program("initdb", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin")))).resolve()
        self._programs = initdb.parent
        if self.user:
            shutil.chown(self.folder, self.user)
        command = [initdb, "-D", self.folder, "-U", "corazon", "-E", "UTF8", "-A", "trust", "--no-sync"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, user=self.user, cwd=self.folder)

    def _command(self):
        return [self._programs / "postgres", "-D", self.folder, "-p", str(self.port), "-k", self.folder]

    def _is_ready(self):
        command = [self._programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(command).returncode == 0


class Redis(Server):
    """It saves nothing, so a restart empties it."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def _command(self):
        return [program("redis-server"), "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def _is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def small_disk(folder, megabytes):
    """Mounts a file system of that size on the folder. That takes root's rights; without them it stays a folder."""
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    is_mounted = shutil.which("mount") and subprocess.run(command, capture_output=True).returncode == 0
    try:
        yield
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)
