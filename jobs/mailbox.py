"""Messages as files in the data folder: the embedded broker's, and those that Redis was not there to take."""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings


def put(queue: str, message: dict[str, Any]) -> None:
    draft = _folder() / f"{time.time_ns()}_{uuid.uuid4().hex}"
    try:
        draft.write_text(json.dumps(message))
        draft.rename(f"{draft}.{queue}.msg")
    finally:
        draft.unlink(missing_ok=True)


def take(queue: str) -> dict[str, Any] | None:
    """The oldest. One that a power cut damaged is dropped, which is harmless: whoever wants an answer asks again."""
    for file in sorted(_folder().glob(f"*.{queue}.msg")):
        with suppress(FileNotFoundError, ValueError):
            content = file.read_bytes()
            # Of several workers, only one can remove it.
            file.unlink()
            return json.loads(content)
    return None


def _folder() -> Path:
    return settings.DATA_DIR / "broker" / "messages"
