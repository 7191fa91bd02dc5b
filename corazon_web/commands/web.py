import resource
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from django.conf import settings
from django.core.management import call_command
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication

from corazon_web.commands.startup import require_free_port, set_up, stop_with_supervisor, with_port
from corazon_web.logs import ACCESS_LOG_FORMAT

EVERY_INTERFACE = ("0.0.0.0", "::")
UNUSED_STATIC_FILES = ["datasets", "templates", "widgetbundle.js", "redoc*", "*.map"]


class Site(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        from corazon_web.wsgi import application

        # Import every view once, before the fork, so that no visitor waits for it.
        get_resolver().check()
        return application


def serve_site(host: str, port: int, data_dir: Path | None) -> None:
    stop_with_supervisor()
    require_free_port(host, port)
    set_up(data_dir)
    _allow_many_open_files()

    from corazon_web.commands.readiness import check_broker, prepare_database

    settings.ALLOWED_HOSTS += _names_of(host)
    prepare_database()
    check_broker()
    call_command("collectstatic", interactive=False, verbosity=0, clear=True, ignore_patterns=UNUSED_STATIC_FILES)
    options = {
        "bind": with_port(host, port),
        "workers": settings.WEB_PROCESSES,
        # Threads, so that a slow upload holds one of many and not a whole process.
        "worker_class": "gthread",
        "threads": 16,
        "preload_app": True,
        "graceful_timeout": 2,
        "timeout": 120,
        # corazon_web.proxy decides whose forwarded headers are believed.
        "forwarded_allow_ips": "",
        "access_log_format": ACCESS_LOG_FORMAT,
        "control_socket_disable": True,
        "logconfig_dict": settings.LOGGING,
    }
    Site(options).run()


def _allow_many_open_files() -> None:
    """Django keeps every file of an upload open, and a service is usually started with room for 1,024."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _names_of(host: str) -> list[str]:
    """The names under which visitors can reach the address that the admin chose to listen on."""
    addresses = [host]
    if host in EVERY_INTERFACE:
        addresses += [socket.gethostname(), socket.getfqdn()]
        addresses += [found.address for interface in psutil.net_if_addrs().values() for found in interface]
    return [f"[{address}]" if ":" in address else address for address in addresses]
