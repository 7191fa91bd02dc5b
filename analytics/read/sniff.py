"""Tells the binary formats apart by their contents."""

import re
import zipfile
from typing import Literal

from analytics.read.files import first_bytes, is_gzipped, refused_if_damaged
from analytics.read.inputs import InputFile

type Container = Literal["zip", "tar", "workbook", "arrow", "hdf5"]

SIGNATURES: dict[Container, bytes] = {
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "tar": rb"(?s:.{257})ustar(?:\x00|  \x00)",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "arrow": rb"PAR1[\x00-\x08\x15-\x19]|ARROW1\x00|FEA1\x00",
    "hdf5": rb"\x89HDF",
}
# Office and OpenDocument files are zip archives with one of these.
DOCUMENT_PARTS = {"[Content_Types].xml", "META-INF/manifest.xml"}


def container_of(file: InputFile) -> Container | None:
    """None for text, and for whatever is not read."""
    start = first_bytes(file, 512)
    container = next((name for name, pattern in SIGNATURES.items() if re.match(pattern, start)), None)
    if container != "zip" or is_gzipped(file):
        return container
    with refused_if_damaged(file, "a workbook or a zip archive"), zipfile.ZipFile(file.path) as archive:
        return "zip" if DOCUMENT_PARTS.isdisjoint(archive.namelist()) else "workbook"
