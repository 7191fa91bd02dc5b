"""The admin's commands. Import it after set-up."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

import typer
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import DatabaseError

from analytics.errors import InputError
from analytics.phrases import counted, listed
from corazon_web.accounts.passwords import start_afresh
from corazon_web.backup.restoring import restore_backup
from corazon_web.backup.writing import write_backup
from corazon_web.commands.readiness import is_migrated, prepare_database, require_own_data_folder

STREAM = Path("-")


def make_admin(name: str, email: str) -> None:
    prepare_database()
    user = User.objects.filter(username__iexact=name).first()
    # Anyone may have signed up under that name, and must not become an admin by it.
    if user and not user.is_superuser:
        raise InputError(f"{user.username} is the name of an ordinary user. Choose another.")
    verb, user = ("has a new password", user) if user else ("is now an admin", User(username=name, is_superuser=True))
    user.email, user.is_active = email or user.email, True
    try:
        user.clean_fields(exclude=["password"])
        password = _asked_password()
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from None
    user.set_password(password)
    user.save()
    start_afresh(user)
    print(f"{user.username} {verb}, in the instance whose data is in {settings.DATA_DIR}. Log in and open Admin.")


def _asked_password() -> str:
    if sys.stdin.isatty():
        return typer.prompt("Password", hide_input=True, confirmation_prompt=True)
    return sys.stdin.readline().rstrip("\r\n")


def back_up(file: Path) -> None:
    try:
        # A mistyped folder must not give the backup of an empty instance.
        if not is_migrated():
            raise InputError(
                f"No instance of this version has its data in {settings.DATA_DIR}. Name the data folder with "
                "--data-dir. After an upgrade, start the site once."
            )
        require_own_data_folder()
        with _whole_or_absent(file) as stream:
            jobs, damaged = write_backup(stream)
    except (OSError, DatabaseError) as error:
        raise InputError(f"No backup was made: {error}") from None
    print(f"Backed up {counted(jobs, 'job')}.", file=sys.stderr)
    if damaged:
        sys.exit(f"The data folder lacks the files of {listed(damaged)}, and so does the backup.")


@contextmanager
def _whole_or_absent(file: Path) -> Iterator[IO[bytes]]:
    if file == STREAM:
        if sys.stdout.isatty():
            raise InputError("Send the backup to a file: corazon backup - > FILE. With Docker, add -T after exec.")
        yield sys.stdout.buffer
        return
    draft = file.with_name(f"{file.name}.unfinished")
    try:
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def restore(file: Path) -> None:
    prepare_database()
    try:
        with nullcontext(sys.stdin.buffer) if file == STREAM else file.open("rb") as stream:
            jobs = restore_backup(stream)
    except (OSError, DatabaseError) as error:
        raise InputError(f"Nothing was restored: {error}") from None
    print(f"Restored {counted(jobs, 'job')} into {settings.DATA_DIR}. Start the site, or restart it if it runs.")
