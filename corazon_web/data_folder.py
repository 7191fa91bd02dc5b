import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from analytics.limits import SettingError

DATABASE_FILE, SECRET_KEY_FILE = "corazon.sqlite3", "secret_key"
SUBFOLDERS = ("datasets", "results", "tmp", "static", "broker/messages")


def prepared_data_folder(folder: Path) -> Path:
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in SUBFOLDERS:
            (folder / name).mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SettingError(
            f"The data folder {folder} cannot be used: {error.strerror}. Choose another with --data-dir or "
            "CORAZON_DATA_DIR."
        ) from None
    return folder


def stored_secret_key(folder: Path) -> str:
    return written_once(folder / SECRET_KEY_FILE, secrets.token_urlsafe(50))


def written_once(path: Path, text: str) -> str:
    """The file's text, which is `text` if there was no file."""
    if not path.exists():
        # A link appears whole and only once, so processes that start together agree.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(text)
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text()
