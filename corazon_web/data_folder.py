import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from analytics.limits import SettingError

SUBFOLDERS = ("datasets", "results", "tmp", "static", "broker/messages", "broker/control")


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
    path = folder / "secret_key"
    if not path.exists():
        # A link appears whole and only once, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text()
