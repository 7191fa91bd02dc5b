"""A file's bytes, unpacked if they are gzipped, and its text."""

import gzip
import hashlib
import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import numpy as np
from bs4 import UnicodeDammit

from analytics.errors import InputError
from analytics.limits import limits
from analytics.phrases import quoted
from analytics.read.inputs import InputFile
from analytics.read.size import check_unpacked_size

GZIP_SIGNATURE = b"\x1f\x8b"
# Small enough to stay in the processor's cache while it is searched.
CHUNK_BYTES = 1 << 18
OPENING_BYTES = 1 << 15

# It warns on standard error of an empty or binary file, of which the refusal already tells.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@contextmanager
def opened(file: InputFile) -> Iterator[BinaryIO | gzip.GzipFile]:
    try:
        with file.path.open("rb") as stream:
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2).startswith(GZIP_SIGNATURE) else stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise damaged(file, "a gzip file") from error


@contextmanager
def refused_if_damaged(file: InputFile, what: str) -> Iterator[None]:
    """Around a library's parser, which may raise anything at all on bytes that it does not expect."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise damaged(file, what) from error


def damaged(file: InputFile, what: str) -> InputError:
    return InputError(f"{quoted(file.base_name)} is {what} that is damaged or cut off. Download or save it again.")


def is_gzipped(file: InputFile) -> bool:
    with file.path.open("rb") as stream:
        return stream.read(2) == GZIP_SIGNATURE


def opening(file: InputFile) -> bytes:
    """Enough of a file to tell what it is."""
    return first_bytes(file, OPENING_BYTES)


def first_bytes(file: InputFile, count: int) -> bytes:
    with opened(file) as stream:
        # Asking for more than there is would reserve that much memory.
        return stream.read(count if is_gzipped(file) else min(count, file.path.stat().st_size))


def size_and_lines(file: InputFile) -> tuple[int, int]:
    """The file's unpacked size and its number of lines, found without holding more than a chunk of it."""
    size, lines, most = 0, 0, limits().unpacked_bytes
    with opened(file) as stream:
        for chunk in chunks(stream):
            size += len(chunk)
            lines += count_lines(chunk)
            if size > most:
                break
    check_unpacked_size(size)
    return size, lines


def chunks(stream: BinaryIO | gzip.GzipFile) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def count_lines(chunk: bytes) -> int:
    """Old Mac files end their lines with a carriage return alone. One at the chunk's end may belong to a CRLF."""
    return count_byte(chunk, "\n") or count_byte(chunk[:-1], "\r")


def count_byte(chunk: bytes, character: str) -> int:
    """As `bytes.count`, several times faster."""
    return int(np.count_nonzero(np.frombuffer(chunk, dtype=np.uint8) == ord(character)))


def as_utf8(data: bytes) -> bytes:
    """The same text in UTF-8, without a byte order mark."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.original_encoding == "utf-8" and not decoded.contains_replacement_characters:
        return decoded.markup
    return (decoded.unicode_markup or "").encode(errors="replace")


def sha256(file: InputFile) -> str:
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
