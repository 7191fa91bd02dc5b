"""What a reverse proxy changes in a request. Its headers are believed only from the addresses in CORAZON_PROXIES."""

import logging
from collections.abc import Iterable
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings

from jobs.addresses import plain_address

logger = logging.getLogger(__name__)

FOR, PROTO = "HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_PROTO"


def behind_proxy(site: WSGIApplication) -> WSGIApplication:
    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _strip_prefix(environ)
        if problem := _why_https_cannot_work(environ):
            logger.error(problem)
            start_response("400 Bad Request", [("Content-Type", "text/plain; charset=utf-8")])
            return [f"This site is not set up yet. Please tell its admin: {problem}\n".encode()]
        if _is_proxy(environ["REMOTE_ADDR"]):
            if environ.get(PROTO) == "https":
                environ["wsgi.url_scheme"] = "https"
            environ["REMOTE_ADDR"] = _visitor(environ)
        return site(environ, start_response)

    return application


def _strip_prefix(environ: WSGIEnvironment) -> None:
    """A proxy may pass the prefix on, or take it off."""
    prefix, path = settings.FORCE_SCRIPT_NAME, environ["PATH_INFO"]
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        environ["PATH_INFO"] = path.removeprefix(prefix) or "/"


def _why_https_cannot_work(environ: WSGIEnvironment) -> str:
    """Either mistake would otherwise show as an endless redirect."""
    if not settings.SECURE_SSL_REDIRECT or environ["PATH_INFO"] == "/healthz":
        return ""
    if _is_proxy(peer := environ["REMOTE_ADDR"]):
        return "" if PROTO in environ else "The proxy must send the header X-Forwarded-Proto."
    if FOR in environ or PROTO in environ:
        return f"A request was forwarded by {peer}. If that is your proxy, add it to CORAZON_PROXIES."
    return ""


def _visitor(environ: WSGIEnvironment) -> str:
    """The last address that one of our proxies added. Whatever stands before it, the visitor may have made up."""
    visitor = environ["REMOTE_ADDR"]
    for hop in reversed(environ.get(FOR, "").split(",")):
        try:
            visitor = str(ip_address(hop.strip()))
        except ValueError:
            break
        if not _is_proxy(visitor):
            break
    return visitor


def _is_proxy(text: str) -> bool:
    address = plain_address(text)
    return any(address in network for network in settings.PROXIES)
