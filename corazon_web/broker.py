"""The embedded broker. kombu's own file transport stops a worker that meets a half-written file, or a full disk."""

from queue import Empty
from typing import Any

from kombu.transport import virtual

from jobs import mailbox


class Channel(virtual.Channel):
    def _put(self, queue: str, message: dict[str, Any], **_: Any) -> None:
        mailbox.put(queue, message)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if message := mailbox.take(queue):
            return message
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
