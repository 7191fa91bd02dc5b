"""UTF-8 text that can be gone over several times."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from analytics.errors import InputError
from analytics.read.files import as_utf8, chunks, count_byte, count_lines


@dataclass(frozen=True)
class Text:
    source: bytes
    lines: int
    ends_with_newline: bool

    def open(self) -> BinaryIO:
        return io.BytesIO(self.source)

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
    ends_with_newline = data.endswith((b"\n", b"\r"))
    return Text(data, sum(map(count_lines, chunks(io.BytesIO(data)))) + (not ends_with_newline), ends_with_newline)
