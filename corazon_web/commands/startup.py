"""What every server process does before it starts its own work."""

import os
import signal
import socket
import sys
import threading
from pathlib import Path

import django
from django.core.management import execute_from_command_line

from analytics.limits import SettingError

SUPERVISED = "CORAZON_SUPERVISED"


def configure(data_dir: Path | None = None) -> None:
    if data_dir:
        os.environ["CORAZON_DATA_DIR"] = str(data_dir.resolve())
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "corazon_web.settings")
    # Uploads, the database and the secret key are nobody else's to read on a shared machine.
    os.umask(0o077)
    import corazon_web.celery  # noqa: F401


def set_up(data_dir: Path | None) -> None:
    configure(data_dir)
    django.setup()


def manage_site(arguments: list[str]) -> None:
    configure()
    execute_from_command_line(arguments)


def require_free_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        if "in use" in str(error):
            raise SettingError(
                f"Port {port} is already in use. Stop the program that has it, or choose another port with "
                f"--port {port + 1} (with make: make run PORT={port + 1})."
            ) from None
        raise SettingError(f"CORAZON cannot listen on {host}, port {port}: {error.strerror}.") from None


def with_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def stop_with_supervisor() -> None:
    """Under `corazon serve`, stop when it does, even if it was killed: its end closes our standard input."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        os.kill(os.getpid(), signal.SIGTERM)

    if os.environ.pop(SUPERVISED, ""):
        threading.Thread(target=watch, daemon=True).start()
