import errno

import pytest
from django.core.files.uploadhandler import MemoryFileUploadHandler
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
