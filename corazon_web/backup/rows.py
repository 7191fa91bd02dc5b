"""Copies the stored rows between two databases."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import batched
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model

from corazon_web.commands.readiness import migrate
from jobs.models import Act, Installation, Usage, Worker

ROWS_AT_ONCE = 1000
LEFT_OUT = (Act, Installation, Usage, Worker)
# Sessions are kept, since they are how guests' browsers own their jobs.
MODELS: list[type[Model]] = [
    User,
    Session,
    *(model for model in apps.get_app_config("jobs").get_models() if model not in LEFT_OUT),
]


@contextmanager
def opened(file: Path) -> Iterator[str]:
    """The alias of a SQLite file, migrated to today's format."""
    alias, settings = "backup", {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    connections.settings[alias] = connections.configure_settings({DEFAULT_DB_ALIAS: settings})[DEFAULT_DB_ALIAS]
    try:
        migrate(alias)
        yield alias
    finally:
        connections[alias].close()
        del connections[alias], connections.settings[alias]


def copy_rows(source: str, target: str) -> None:
    """All of them or none, as they were at one moment."""
    with transaction.atomic(target), _one_moment(source):
        for model in MODELS:
            rows: Iterator[Any] = model._default_manager.using(source).order_by("pk").iterator(ROWS_AT_ONCE)
            for batch in batched(rows, ROWS_AT_ONCE, strict=False):
                model._default_manager.using(target).bulk_create(batch)
        with connections[target].cursor() as cursor:
            for statement in connections[target].ops.sequence_reset_sql(no_style(), MODELS):
                cursor.execute(statement)


@contextmanager
def _one_moment(alias: str) -> Iterator[None]:
    """Django's own transaction would take SQLite's write lock, and hold up the site for as long as the copy takes."""
    is_sqlite = connections[alias].vendor == "sqlite"
    with connections[alias].cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
