"""Sends result files. The caller has already checked who is asking."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from jobs.layout import ARCHIVE, in_page_order
from jobs.models import Job

CONTENT_TYPES = {".tsv": "text/tab-separated-values; charset=utf-8", ".json": "application/json"}
CHUNK_BYTES = 1 << 20


def download(job: Job, name: str) -> StreamingHttpResponse | None:
    """Only a name in the job's own list reaches the disk, and that list is empty until the job is done."""
    if name in job.files:
        content_type = CONTENT_TYPES.get(Path(name).suffix, "application/octet-stream")
        return FileResponse((job.folder / name).open("rb"), as_attachment=True, content_type=content_type)
    if name == ARCHIVE and job.files:
        files = [job.folder / file for file in in_page_order(list(job.files))]
        headers = {"Content-Disposition": content_disposition_header(True, ARCHIVE) or ""}
        return StreamingHttpResponse(_zipped(files), content_type="application/zip", headers=headers)
    return None


class _Outbox:
    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: bytes) -> int:
        self._written.append(bytes(data))
        return len(data)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        data = b"".join(self._written)
        self._written.clear()
        return data


def _zipped(files: list[Path]) -> Iterator[bytes]:
    """Made as it is sent, so that it costs the job no time and the disk no space."""
    outbox = _Outbox()
    with zipfile.ZipFile(outbox, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:  # type: ignore[call-overload]
        for file in files:
            large = file.stat().st_size > zipfile.ZIP64_LIMIT // 2
            with file.open("rb") as source, archive.open(file.name, "w", force_zip64=large) as member:
                while chunk := source.read(CHUNK_BYTES):
                    member.write(chunk)
                    yield outbox.take()
    yield outbox.take()
