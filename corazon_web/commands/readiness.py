"""What must hold of the database, the data folder and the broker before a process starts. Import it after set-up."""

import logging
import uuid

import redis
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from analytics.limits import SettingError
from corazon_web.data_folder import written_once
from jobs.models import Dataset, Installation

logger = logging.getLogger(__name__)


def prepare_database() -> None:
    try:
        migrate(DEFAULT_DB_ALIAS)
        _pair_with_data_folder()
    except DatabaseError as error:
        where = "DATABASE_URL" if connection.vendor == "postgresql" else f"the data folder, {settings.DATA_DIR}"
        raise SettingError(f"The database cannot be opened. Check {where}.\n{error}") from None
    finally:
        connection.close()
    require_own_data_folder()


def migrate(alias: str) -> None:
    if not is_migrated(alias):
        call_command("migrate", database=alias, interactive=False, verbosity=0)


def is_migrated(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    loader = executor.loader
    if any(app == "jobs" and (app, name) not in loader.disk_migrations for app, name in loader.applied_migrations):
        raise SettingError("This data was stored by a later version of CORAZON. Install that version, or a newer one.")
    return not executor.migration_plan(loader.graph.leaf_nodes())


def require_own_data_folder() -> None:
    """With another database, jobs would be written over results that it does not know, and the rest cleared away."""
    mark = settings.DATA_DIR / "installation"
    installation = Installation.objects.first()
    connection.close()
    if not (installation and mark.exists() and mark.read_text() == str(installation)):
        raise SettingError(
            f"The data folder {settings.DATA_DIR} and the database do not belong together. Give the site and every "
            "worker the same DATABASE_URL, and one shared folder as CORAZON_DATA_DIR. To move to another database, "
            "use `corazon backup` and `corazon restore`."
        )


def _pair_with_data_folder() -> None:
    """Only where that can lose nothing: neither holds uploads, or the folder holds those of the database."""
    mark, latest = settings.DATA_DIR / "installation", Dataset.objects.last()
    if latest.folder.is_dir() if latest else not any((settings.DATA_DIR / "datasets").iterdir()):
        installation = Installation.objects.first()
        key = written_once(mark, str(installation or uuid.uuid4().hex))
        if not installation:
            Installation.objects.get_or_create(pk=1, defaults={"key": key})


def check_broker() -> None:
    """A refusal is a wrong setting. Silence may pass, and jobs run without a broker meanwhile."""
    if not settings.CELERY_BROKER_URL.startswith("redis"):
        return
    try:
        with redis.Redis.from_url(settings.CELERY_BROKER_URL, socket_connect_timeout=1, socket_timeout=1) as broker:
            broker.ping()
    except (redis.AuthenticationError, redis.ResponseError) as error:
        raise SettingError(f"Redis refuses the connection. Check REDIS_URL and REDIS_PASSWORD.\n{error}") from None
    except redis.RedisError as error:
        logger.warning("Redis does not answer. If that lasts, check REDIS_URL. %s", error)
