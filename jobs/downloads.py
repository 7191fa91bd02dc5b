"""Sends result files and exports. The caller has already checked who is asking."""

import zipfile
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.http import FileResponse, JsonResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

from analytics.errors import InputError
from analytics.export.offers import offered
from jobs.exports import Export
from jobs.layout import ARCHIVE, in_page_order
from jobs.models import Job, Status
from jobs.tasks import ask_for_export

CONTENT_TYPES = {
    ".tsv": "text/tab-separated-values; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".pdf": "application/pdf",
    ".html": "text/html; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".zip": "application/zip",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
CHUNK_BYTES = 1 << 20


def download(job: Job, name: str) -> StreamingHttpResponse | None:
    """Only a name in the job's own list reaches the disk, and that list is empty until the job is done."""
    if name in job.files:
        return attachment(job.folder / name, name)
    if name == ARCHIVE and job.files:
        files = [job.folder / file for file in in_page_order(list(job.files))]
        headers = {"Content-Disposition": content_disposition_header(True, ARCHIVE) or ""}
        return StreamingHttpResponse(_zipped(files), content_type="application/zip", headers=headers)
    return None


@dataclass(frozen=True)
class NotReady:
    """An export is still being made, or else cannot be."""

    status: int = 202
    message: str = "The file is being made. Ask again in a second."

    @property
    def is_coming(self) -> bool:
        return self.status == 202

    def as_json(self) -> JsonResponse:
        headers = {"Retry-After": "1"} if self.is_coming else {}
        return JsonResponse({"message": self.message}, status=self.status, headers=headers)


def exported(job: Job, name: str, query: Mapping[str, str]) -> FileResponse | NotReady | None:
    """None if the job has no such export."""
    return exported_from(job.folder, offered(job.files), name, query) if job.status == Status.DOWNLOAD else None


def exported_from(
    folder: Path, products: Container[str], name: str, query: Mapping[str, str]
) -> FileResponse | NotReady | None:
    try:
        if not (export := Export.asked(folder, products, name, query)):
            return None
    except InputError as error:
        return NotReady(422, str(error))
    with suppress(FileNotFoundError):
        return attachment(export.file, name)
    if problem := export.problem():
        return NotReady(*problem)
    ask_for_export(export)
    return NotReady()


def attachment(file: Path, name: str) -> FileResponse:
    """Never shown in place, where an SVG or a page would have this site's rights."""
    content_type = CONTENT_TYPES.get(Path(name).suffix, "application/octet-stream")
    return FileResponse(file.open("rb"), as_attachment=True, filename=name, content_type=content_type)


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
