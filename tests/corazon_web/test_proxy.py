from ipaddress import ip_network

import pytest

from corazon_web.proxy import behind_proxy

HTTPS = {"HTTP_X_FORWARDED_PROTO": "https"}


@pytest.fixture
def seen(settings):
    """What the site sees of a request, or else the refusal."""
    settings.PROXIES, settings.FORCE_SCRIPT_NAME = [ip_network("10.0.0.0/8")], "/corazon"

    def send(peer, path="/", **headers):
        environ = {"REMOTE_ADDR": peer, "PATH_INFO": path, "wsgi.url_scheme": "http"} | headers
        return behind_proxy(lambda environ, _: [environ])(environ, lambda *_: None)[0]

    return send


@pytest.mark.parametrize(
    ("peer", "forwarded", "visitor"),
    [
        ("10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("::ffff:10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "unknown", "10.0.0.1"),
        ("192.0.2.1", "198.51.100.9", "192.0.2.1"),
    ],
)
def test_a_forwarded_address_is_believed_only_from_a_proxy(seen, peer, forwarded, visitor):
    assert seen(peer, HTTP_X_FORWARDED_FOR=forwarded)["REMOTE_ADDR"] == visitor


def test_only_a_proxy_can_say_that_a_request_was_encrypted(seen):
    assert [seen(peer, **HTTPS)["wsgi.url_scheme"] for peer in ("10.0.0.1", "192.0.2.1")] == ["https", "http"]


def test_the_prefix_may_be_passed_on_or_taken_off(seen):
    paths = {"/corazon/help/": "/help/", "/help/": "/help/", "/corazon": "/", "/corazones": "/corazones"}
    assert {path: seen("10.0.0.1", path)["PATH_INFO"] for path in paths} == paths


def test_a_proxy_that_is_set_up_wrongly_is_told_the_fix(seen, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert b"forwarded by 192.0.2.1. If that is your proxy, add it to CORAZON_PROXIES" in seen("192.0.2.1", **HTTPS)
    assert b"must send the header X-Forwarded-Proto" in seen("10.0.0.1")
    assert seen("10.0.0.1", "/healthz")["PATH_INFO"] == "/healthz"
