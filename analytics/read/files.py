"""A file's bytes, unpacked if they are gzipped, and its text."""

import gzip
import hashlib
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase

import numpy as np
from bs4 import UnicodeDammit

from analytics.errors import InputError
from analytics.phrases import quoted
from analytics.read.inputs import InputFile
from analytics.read.size import check_unpacked_size

GZIP_SIGNATURE = b"\x1f\x8b"
CHUNK_BYTES = 1 << 20

# It warns on standard error of an empty or binary file, of which the refusal already tells.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@contextmanager
def _opened(file: InputFile) -> Iterator[BufferedIOBase]:
    try:
        with file.path.open("rb") as stream:
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(GZIP_SIGNATURE) else stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{quoted(file.name)} is a gzip file that is damaged or cut off. Download or pack it again."
        ) from error


def first_bytes(file: InputFile, count: int) -> bytes:
    with _opened(file) as stream:
        return stream.read(count)


def size_and_lines(file: InputFile) -> tuple[int, int]:
    """The file's unpacked size and its number of lines, found without holding more than a chunk of it."""
    size = lines = 0
    with _opened(file) as stream:
        while chunk := stream.read(8 * CHUNK_BYTES):
            size += len(chunk)
            check_unpacked_size(size)
            lines += count_byte(chunk, "\n") or count_byte(chunk, "\r")
    return size, lines


def count_byte(data: bytes, character: str) -> int:
    """As `bytes.count`, several times faster."""
    view = np.frombuffer(data, dtype=np.uint8)
    starts = range(0, len(view), CHUNK_BYTES)
    return sum(int(np.count_nonzero(view[start : start + CHUNK_BYTES] == ord(character))) for start in starts)


def as_utf8(data: bytes) -> bytes:
    """The same text in UTF-8, without a byte order mark."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.original_encoding == "utf-8" and not decoded.contains_replacement_characters:
        return decoded.markup
    return (decoded.unicode_markup or "").encode(errors="replace")


def sha256(file: InputFile) -> str:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
