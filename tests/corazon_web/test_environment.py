import os
import re
import runpy
import ssl

import pytest
from django.core.mail.backends.smtp import EmailBackend
from kombu import Connection
from redis import SSLConnection

from analytics.limits import SettingError
from corazon_web import environment
from tests.support.needs import CHECKOUT

SITE = {"CORAZON_URL": "http://lab.example.org"}
MAIL = SITE | {"CORAZON_EMAIL_FROM": "corazon@example.org"}


@pytest.fixture
def settings_from(monkeypatch, tmp_path):
    def read(variables):
        monkeypatch.setattr(os, "environ", {"CORAZON_DATA_DIR": str(tmp_path)} | variables)
        return runpy.run_path(str(CHECKOUT / "corazon_web" / "settings.py"))

    return read


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"CORAZON_GUEST": "off"}, "Did you mean CORAZON_GUESTS?"),
        ({"CORAZON_GUESTS": "nope"}, "on or off"),
        ({"CORAZON_MAX_UPLOAD_MB": "1GB"}, "a whole number"),
        ({"CORAZON_THREADS": "0"}, "a whole number"),
        ({"CORAZON_TIME_ZONE": "Lisbon"}, "such as Europe/Lisbon"),
        ({"CORAZON_SECRET_KEY": "hunter2"}, "too short"),
        ({"CORAZON_URL": "lab.example.org"}, "Write it as https://"),
        ({"CORAZON_URL": "http://lab.example.org/a b"}, "plain address"),
        ({"CORAZON_URL": "https://lab.example.org"}, "CORAZON_PROXIES"),
        ({"CORAZON_PROXIES": "nginx"}, "such as 127.0.0.1"),
        ({"CORAZON_ALLOWED_HOSTS": "http://lab"}, "without http://"),
        ({"CORAZON_DEBUG": "on"} | SITE, "Unset it"),
        ({"CORAZON_DATA_DIR": "/dev/null/data"}, "Choose another"),
        ({"DATABASE_URL": "mysql://me:hunter2@db/corazon"}, "Write it as postgresql://"),
        ({"DATABASE_URL": "postgresql://me:hunter2/x@db/corazon"}, "%2F"),
        ({"DATABASE_URL": "postgresql://me:hunter2@db"}, "names no database"),
        ({"REDIS_URL": "localhost:6379"}, "Write it as redis://"),
        ({"REDIS_URL": "redis://:hunter2@cache/corazon"}, "number of a database"),
        ({"CELERY_BROKER_URL": "redis://:hunter2@cache/0"}, "use REDIS_URL"),
        ({"EMAIL_URL": "smtp://mail"}, "set CORAZON_URL"),
        ({"EMAIL_URL": "smtp://mail"} | SITE, "set CORAZON_EMAIL_FROM"),
        ({"EMAIL_URL": "smtp://me:hunter2@mail"} | MAIL, "unencrypted"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_fix_and_without_its_password(settings_from, variables, advice):
    with pytest.raises(SettingError, match=re.escape(advice)) as refusal:
        settings_from(variables)
    assert "hunter2" not in str(refusal.value)


def test_settings_are_read_as_people_type_them(settings_from):
    read = settings_from(
        MAIL
        | {"CORAZON_URL": " https://Lab.Example.org:443/tools/corazon/ ", "CORAZON_PROXIES": "10.1.2.3/8, ::1"}
        | {"CORAZON_GUESTS": "Off", "CORAZON_SIGN_UP": "", "CORAZON_SERVICE_HOST": "set by Kubernetes"}
        | {"REDIS_URL": "redis://cache", "REDIS_PASSWORD": "a/b", "EMAIL_URL": "smtp+tls://me%40lab:a%2Fb@mail"}
        | {"DATABASE_URL": "postgresql:///corazon", "CORAZON_EMAIL_FROM": "Dept. X <lab@coração.example>"}
    )
    expected = {
        "SITE_ORIGIN": "https://lab.example.org",
        "STATIC_URL": "/tools/corazon/static/",
        "ALLOWS_GUESTS": False,
        "ALLOWS_SIGN_UP": True,
        "CELERY_BROKER_URL": "redis://:a%2Fb@cache",
    }
    assert {name: read[name] for name in expected} == expected
    assert read["DATABASES"]["default"]["NAME"] == "corazon"
    mail = EmailBackend(alias="default", **read["MAILERS"]["default"]["OPTIONS"])
    assert (mail.username, mail.password, mail.host, mail.port, mail.use_tls) == ("me@lab", "a/b", "mail", 587, True)
    assert mail.prep_address(read["DEFAULT_FROM_EMAIL"]) == "lab@xn--corao-dra1a.example"


def test_the_known_names_are_those_that_are_read_and_those_in_the_manual():
    def names_in(*patterns):
        text = "".join(path.read_text() for pattern in patterns for path in CHECKOUT.glob(pattern))
        return set(re.findall(r"CORAZON_([A-Z_]+)", text)) - {"SUPERVISED"}

    assert names_in("analytics/**/*.py", "corazon_web/**/*.py", "docker-compose.yml") == environment.NAMES
    assert names_in("docs/*.md") == environment.NAMES


def test_the_certificate_of_a_redis_over_tls_is_checked(settings_from):
    read = settings_from({"REDIS_URL": "rediss://cache/0"})
    options = Connection(read["CELERY_BROKER_URL"], ssl=read["CELERY_BROKER_USE_SSL"]).ssl
    connection = SSLConnection(**options)
    assert (connection.cert_reqs, connection.check_hostname) == (ssl.CERT_REQUIRED, True)
    assert not settings_from({"REDIS_URL": "redis://cache/0"})["CELERY_BROKER_USE_SSL"]
