"""`corazon serve` keeps the site and a worker running, and stops both when it stops."""

import http.client
import os
import signal
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

from django.conf import settings

from corazon_web.commands.startup import SUPERVISED, require_free_port, set_up, with_port

SECONDS_TO_STOP = 8
LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def serve_all(host: str, port: int, data_dir: Path | None) -> None:
    require_free_port(host, port)
    set_up(data_dir)

    from corazon_web.commands.readiness import prepare_database

    prepare_database()
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    commands = {"web": ["--host", host, "--port", str(port)], "worker": []}
    parts = {name: _start(name, options) for name, options in commands.items()}
    reachable = LOOPBACK_FOR.get(host, host)
    try:
        while not _answers(reachable, port):
            if stopping.wait(0.05):
                return
            if any(part.poll() is not None for part in parts.values()):
                sys.exit("CORAZON could not start. The reason is above.")
        print(f"CORAZON is running at http://{with_port(reachable, port)}/")
        print(f"Its data is in {settings.DATA_DIR}. Press Ctrl-C to stop.", flush=True)
        while not stopping.wait(1):
            for name, part in parts.items():
                if part.poll() is not None:
                    print(f"The {name} process stopped, and is being started again.", file=sys.stderr)
                    _stop(part)
                    parts[name] = _start(name, commands[name])
    finally:
        _stop(*parts.values())


def _start(command: str, options: list[str]) -> subprocess.Popen[bytes]:
    # In a group of its own, Ctrl-C reaches a part only through us, and we can reach all of its processes.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "corazon_web", command, *options],
        stdin=subprocess.PIPE,
        env=os.environ | {SUPERVISED: "1"},
        start_new_session=True,
    )


def _stop(*parts: subprocess.Popen[bytes]) -> None:
    for part in parts:
        part.terminate()
    for part in parts:
        with suppress(subprocess.TimeoutExpired):
            part.wait(SECONDS_TO_STOP)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(part.pid, signal.SIGKILL)
        part.communicate()


def _answers(host: str, port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection(host, port, timeout=1)) as site:
        site.request("GET", "/healthz")
        site.getresponse()
        return True
    return False
