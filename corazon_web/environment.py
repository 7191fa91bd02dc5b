"""Reads the settings from the environment. A wrong one stops the start, with a message that says how to fix it.

No message quotes a value that may hold a password.
"""

import difflib
import os
import re
from email.headerregistry import Address
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Any
from urllib.parse import SplitResult, quote, unquote, urlsplit
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http.request import split_domain_port
from environ import Env

from analytics.limits import SettingError, positive_setting

PREFIX = "CORAZON_"
NAMES = {
    *("DATA_DIR", "SECRET_KEY", "URL", "PROXIES", "ALLOWED_HOSTS", "EMAIL_FROM", "TIME_ZONE", "ACCESS_LOG", "DEBUG"),
    *("GUESTS", "SIGN_UP", "GUEST_JOB_DAYS", "USER_STORAGE_MB", "GUEST_STORAGE_MB", "MAX_WAITING_JOBS"),
    *("JOBS_PER_HOUR", "MAX_UPLOAD_MB", "MAX_UNPACKED_MB", "MAX_ROWS", "MAX_VALUES"),
    *("WEB_PROCESSES", "WORKERS", "JOBS_PER_WORKER", "THREADS", "WARM_UMAP"),
    *("JOB_MEMORY_MB", "JOB_DEADLINE_SECONDS", "JOB_LEASE_SECONDS"),
    *("LISTEN", "BACKEND", "VOLUME"),  # read by the Compose file
}
# `corazon serve` marks its parts, and Kubernetes adds variables for a service that is named corazon.
NOT_SETTINGS = re.compile(r"SUPERVISED|(\w+_)?(SERVICE_\w+|PORT(_\d+_\w+)?)")
CELERYS_OWN = re.compile(r"CELERY_BROKER(_READ|_WRITE)?_URL")
SWITCH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)
SHORTEST_SECRET_KEY = 50
DEFAULT_PORTS = {"http": 80, "https": 443}
# By the system's defaults, a query to a machine that has gone silent waits for between 15 minutes and two hours.
LIBPQ_PATIENCE = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "keepalives_idle": 15, "keepalives_interval": 5}
MAIL_SCHEMES = ("smtp", "smtp+tls", "smtp+ssl")


def text(name: str) -> str:
    return os.environ.get(name, "").strip()


def refuse_unknown_names() -> None:
    """A misspelt CORAZON_GUESTS=off would otherwise leave the site open."""
    for variable in sorted(os.environ):
        if CELERYS_OWN.fullmatch(variable) and text(variable):
            raise SettingError(f"{variable} would overrule CORAZON’s own broker. Unset it, and use REDIS_URL.")
        name = variable.removeprefix(PREFIX)
        if name != variable and name not in NAMES and not NOT_SETTINGS.fullmatch(name):
            meant = "".join(f" Did you mean {PREFIX}{near}?" for near in difflib.get_close_matches(name, NAMES, 1))
            raise SettingError(f"{variable} is not a setting.{meant} Correct or unset it; docs/hosting.md lists all.")
    # Only jobs read this one, and they must not be the first to find it wrong.
    positive_setting("CORAZON_THREADS", 1)


def switch(name: str, default: bool) -> bool:
    if (value := text(name)) and value.lower() not in SWITCH:
        raise SettingError(f"{name} is {value!r}. Set it to on or off.")
    return SWITCH.get(value.lower(), default)


def debug() -> bool:
    if (on := switch("CORAZON_DEBUG", False)) and text("CORAZON_URL"):
        raise SettingError("CORAZON_DEBUG shows settings to visitors. Unset it on a site that has a CORAZON_URL.")
    return on


def secret_key() -> str:
    if (key := text("CORAZON_SECRET_KEY")) and len(key) < SHORTEST_SECRET_KEY:
        raise SettingError(
            f"CORAZON_SECRET_KEY is too short. Give it {SHORTEST_SECRET_KEY} random characters or more, or unset it "
            "and one is made."
        )
    return key


def time_zone() -> str:
    name = text("CORAZON_TIME_ZONE") or "UTC"
    try:
        return ZoneInfo(name).key
    except ZoneInfoNotFoundError, ValueError, OSError:
        raise SettingError(f"CORAZON_TIME_ZONE is {name!r}. Set it to a name such as Europe/Lisbon.") from None


def site_address() -> SplitResult | None:
    """As a browser writes it in the Origin header, with the path prefix and no closing slash."""
    example = "https://lab.example.org/corazon"
    if not (url := _url("CORAZON_URL", DEFAULT_PORTS, example)):
        return None
    path, host = url.path.rstrip("/"), url.netloc.lower().removesuffix(f":{DEFAULT_PORTS[url.scheme]}")
    if not split_domain_port(host)[0] or url.query or url.fragment or not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path):
        raise SettingError(f"CORAZON_URL must be the plain address that people type, such as {example}.")
    return url._replace(netloc=host, path=path)


def host_names() -> list[str]:
    names = _items("CORAZON_ALLOWED_HOSTS")
    for name in names:
        if name != "*" and split_domain_port(name) != (name.lower(), ""):
            raise SettingError(
                f"CORAZON_ALLOWED_HOSTS holds {name!r}. Give names without http:// or a port, such as lab.example.org."
            )
    site = site_address()
    return [*names, split_domain_port(site.netloc)[0]] if site else names


def proxies() -> list[IPv4Network | IPv6Network]:
    advice = "Set it to the address from which your proxy connects, such as 127.0.0.1 or 172.16.0.0/12."
    try:
        networks = [ip_network(item, strict=False) for item in _items("CORAZON_PROXIES")]
    except ValueError as error:
        raise SettingError(f"CORAZON_PROXIES is wrong: {error}. {advice}") from None
    if not networks and (site := site_address()) and site.scheme == "https":
        raise SettingError(f"CORAZON_URL starts with https, which needs a proxy in CORAZON_PROXIES. {advice}")
    return networks


def postgresql() -> dict[str, Any]:
    example = "postgresql://USER:PASSWORD@HOST/DATABASE"
    if not (url := _url("DATABASE_URL", ("postgresql", "postgres"), example, needs_host=False)):
        return {}
    database = Env.db_url_config(url.geturl() if url.netloc else text("DATABASE_URL"))
    if not database.get("NAME"):
        raise SettingError(f"DATABASE_URL names no database. Write it as {example}.")
    return database | {"OPTIONS": LIBPQ_PATIENCE | database.get("OPTIONS", {})}


def redis_url() -> str:
    example = "redis://HOST:6379/0"
    if not (url := _url("REDIS_URL", ("redis", "rediss"), example)):
        return ""
    if not re.fullmatch(r"/?\d*", url.path):
        raise SettingError(f"REDIS_URL must end with the number of a database, as in {example}.")
    if (password := text("REDIS_PASSWORD")) and "@" not in url.netloc:
        url = url._replace(netloc=f":{quote(password, safe='')}@{url.netloc}")
    return url.geturl()


def mail_server() -> dict[str, Any]:
    """Django's settings for e-mail, or none."""
    if not (url := _url("EMAIL_URL", MAIL_SCHEMES, "smtp+tls://USER:PASSWORD@HOST:587")):
        return {}
    if not site_address():
        raise SettingError("E-mails hold links. Since EMAIL_URL is set, set CORAZON_URL to the address of the site.")
    name, address = parseaddr(text("CORAZON_EMAIL_FROM"))
    if "@" not in address:
        raise SettingError("Since EMAIL_URL is set, set CORAZON_EMAIL_FROM to a sender such as corazon@example.org.")
    if url.password and url.scheme == "smtp":
        raise SettingError("EMAIL_URL would send its password unencrypted. Start it with smtp+tls:// or smtp+ssl://.")
    options = {
        "host": url.hostname,
        "port": url.port,
        "username": unquote(url.username or ""),
        "password": unquote(url.password or ""),
        "use_tls": url.scheme == "smtp+tls",
        "use_ssl": url.scheme == "smtp+ssl",
        "timeout": 10,
    }
    # Written anew, which puts a name such as Dept. of Biology in the quotes that Django insists on.
    sender = Address(name, *address.rsplit("@", 1))
    return {"MAILERS": {"default": {"OPTIONS": options}}, "DEFAULT_FROM_EMAIL": str(sender)}


def _items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def _url(name: str, schemes: Any, example: str, *, needs_host: bool = True) -> SplitResult | None:
    if not text(name):
        return None
    try:
        url = urlsplit(text(name))
        if url.scheme in schemes and url.port != 0 and (url.hostname or not needs_host):
            return url
    except ValueError:
        pass
    advice = " In a password, write characters such as / # ? as %2F %23 %3F." * ("@" in text(name))
    raise SettingError(f"{name} cannot be read. Write it as {example}.{advice}")
