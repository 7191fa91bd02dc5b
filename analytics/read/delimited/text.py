"""UTF-8 text that can be gone over several times, whether it is on disk or in memory."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from analytics.errors import InputError
from analytics.read.files import as_utf8, chunks, count_byte, count_lines
from analytics.read.size import check_unpacked_size


@dataclass(frozen=True)
class Text:
    source: Path | bytes
    lines: int
    ends_with_newline: bool

    def open(self) -> BinaryIO:
        return io.BytesIO(self.source) if isinstance(self.source, bytes) else self.source.open("rb")

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        with io.TextIOWrapper(self.open(), encoding="utf-8", newline=None) as stream:
            yield from enumerate(stream, start=1)

    def count(self, character: str) -> int:
        with self.open() as stream:
            return sum(count_byte(chunk, character) for chunk in chunks(stream))


def decoded(data: bytes) -> Text:
    data = as_utf8(data)
    if b"\0" in data:
        raise InputError("The file starts as text but holds binary data further on. Save or download it again.")
    return _text(data, sum(map(count_lines, chunks(io.BytesIO(data)))), data)


def in_place(path: Path) -> Text | None:
    """The file as it lies, if it is plain ASCII. There is then nothing to decode, and no need to hold it in memory."""
    check_unpacked_size(path.stat().st_size)
    line_ends, chunk = 0, b""
    with path.open("rb") as stream:
        for chunk in chunks(stream):
            if not chunk.isascii() or b"\0" in chunk:
                return None
            line_ends += count_lines(chunk)
    return _text(path.resolve(), line_ends, chunk)


def _text(source: Path | bytes, line_ends: int, ending: bytes) -> Text:
    ends_with_newline = ending.endswith((b"\n", b"\r"))
    return Text(source, line_ends + (not ends_with_newline), ends_with_newline)
