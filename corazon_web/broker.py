"""The embedded broker: kombu's filesystem transport, made to survive a half-written message."""

from queue import Empty
from typing import Any

from kombu.transport import filesystem


class Channel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except ValueError:
            # Left alone, the error would stop the worker. Losing a message is harmless: work is announced again.
            raise Empty from None


class Transport(filesystem.Transport):
    Channel = Channel
