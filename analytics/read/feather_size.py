"""What a Feather file will take once unpacked, from its own index. pyarrow would unpack a whole batch to tell.

The index is made of FlatBuffers tables, whose fields are numbered as in Arrow's File.fbs and Message.fbs.
"""

import mmap
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from analytics.read.size import check_unpacked_size

FOOTER_DICTIONARIES, FOOTER_BATCHES = 2, 3
MESSAGE_HEADER = 2
DICTIONARY_BATCH = 1
BATCH_BUFFERS, BATCH_COMPRESSION = 2, 3
# A block is where its message starts, the message's length and that of its body. A buffer is a start and a length.
BLOCK, BUFFER = "<qi4xq", "<qq"
# The footer is followed by its length and ARROW1.
TRAILER_BYTES = 10
CONTINUATION = -1


def check_declared_size(path: Path) -> None:
    with path.open("rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        total = 0
        for size in _declared_sizes(data):
            total += max(size, 0)
            check_unpacked_size(total)


def _declared_sizes(data: mmap.mmap) -> Iterator[int]:
    end = len(data) - TRAILER_BYTES
    footer = _Node.at(data, end - _number(data, "<i", end))
    for kind in (FOOTER_DICTIONARIES, FOOTER_BATCHES):
        for start, length, body_length in footer.structs(kind, BLOCK):
            message = _Node.at(data, start + (8 if _number(data, "<i", start) == CONTINUATION else 4))
            batch = message.child(MESSAGE_HEADER)
            if kind == FOOTER_DICTIONARIES:
                batch = batch.child(DICTIONARY_BATCH)
            if batch.field(BATCH_COMPRESSION):
                # A compressed buffer starts with its unpacked length.
                starts = [start + length + offset for offset, size in batch.structs(BATCH_BUFFERS, BUFFER) if size]
                body_length = sum(max(0, _number(data, "<q", at)) for at in starts)
            yield length + body_length


def _number(data: mmap.mmap, layout: str, position: int) -> int:
    return int(struct.unpack_from(layout, data, position)[0])


@dataclass(frozen=True)
class _Node:
    """A table or a vector."""

    data: mmap.mmap
    position: int

    @staticmethod
    def at(data: mmap.mmap, pointer: int) -> _Node:
        return _Node(data, pointer + _number(data, "<I", pointer))

    def field(self, number: int) -> int:
        """How far into the table the field lies, or 0 if it is absent."""
        directory = self.position - _number(self.data, "<i", self.position)
        entry = 4 + 2 * number
        return _number(self.data, "<H", directory + entry) if entry < _number(self.data, "<H", directory) else 0

    def child(self, number: int) -> _Node:
        return _Node.at(self.data, self.position + self.field(number))

    def structs(self, number: int, layout: str) -> Iterator[tuple[int, ...]]:
        if not self.field(number):
            return iter(())
        vector = self.child(number).position
        length = _number(self.data, "<I", vector) * struct.calcsize(layout)
        return struct.iter_unpack(layout, self.data[vector + 4 : vector + 4 + length])
