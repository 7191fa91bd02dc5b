import errno

import pytest
from django.contrib.sessions.models import Session
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.db import OperationalError
from django.test import Client

from tests.support.jobs import upload


@pytest.mark.parametrize(("address", "accept"), [("/submit/upload", "*/*"), ("/", "text/html"), ("/api/v1/jobs", "")])
def test_an_upload_to_a_full_disk_is_told_so(monkeypatch, address, accept):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    client.get("/")
    monkeypatch.setattr(MemoryFileUploadHandler, "receive_data_chunk", fail)
    answer = client.post(address, {"table": upload()}, headers={"Accept": accept})
    assert answer.status_code == 507
    assert "disk is full" in answer.text


@pytest.mark.parametrize(
    ("words", "status", "told"), [("database or disk is full", 507, "disk is full"), ("closed", 503, "its database")]
)
def test_a_session_that_cannot_be_saved_is_not_blamed_on_the_visitor(client, monkeypatch, words, status, told):
    def fail(*_, **__):
        raise OperationalError(words)

    client.get("/")
    monkeypatch.setattr(Session, "save", fail)
    answer = client.get("/", headers={"Accept": "text/html"})
    assert (answer.status_code, told in answer.text) == (status, True)
