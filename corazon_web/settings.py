"""Every setting comes from the environment; docs/hosting.md lists the variables."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import environ

from analytics.limits import limits, positive_setting
from corazon_web.data_folder import prepared_data_folder, stored_secret_key

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates, static files and the manual inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DOCS_DIR = ASSETS / "docs"
DATA_DIR = prepared_data_folder(Path(env.str("CORAZON_DATA_DIR", "") or "corazon-data"))

LIMITS = limits()
JOBS_PER_WORKER = positive_setting("CORAZON_JOBS_PER_WORKER", 1)
WARM_UMAP = env.bool("CORAZON_WARM_UMAP", True)
JOB_DEADLINE_SECONDS = positive_setting("CORAZON_JOB_DEADLINE_SECONDS", 3600)
JOB_LEASE_SECONDS = positive_setting("CORAZON_JOB_LEASE_SECONDS", 15)
GUEST_JOB_DAYS = positive_setting("CORAZON_GUEST_JOB_DAYS", 30)
WEB_PROCESSES = positive_setting("CORAZON_WEB_PROCESSES", 2)

SECRET_KEY = env.str("CORAZON_SECRET_KEY", "") or stored_secret_key(DATA_DIR)
DEBUG = env.bool("CORAZON_DEBUG", False)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("CORAZON_ALLOWED_HOSTS", default=[])]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "ninja",
    "jobs",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corazon_web.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "corazon_web.middleware.upload_limit",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "corazon_web.urls"
WSGI_APPLICATION = "corazon_web.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
TIME_ZONE = env.str("CORAZON_TIME_ZONE", "UTC")
USE_I18N = False

database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "corazon.sqlite3"}
if env.str("DATABASE_URL", ""):
    database = env.db_url("DATABASE_URL")
if database["ENGINE"].endswith("sqlite3"):
    # A transaction that begins as a reader cannot wait for the write lock; an immediate one can.
    database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"}
DATABASES = {"default": database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if redis_url := env.str("REDIS_URL", ""):
    CELERY_BROKER_URL = redis_url
    # A submission must not hang on a broker that is down: the sweep finds the job anyway.
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
    }
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "corazon_web.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "broker" / "messages"),
        "data_folder_out": str(DATA_DIR / "broker" / "messages"),
        "control_folder": str(DATA_DIR / "broker" / "control"),
        "polling_interval": 0.025,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# By name and address together: a class shares one address, and a stranger must not lock a user out from elsewhere.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "results"
# The session is what lets a guest's browser list and cancel its jobs, so it lasts as long as they do.
SESSION_COOKIE_AGE = GUEST_JOB_DAYS * 24 * 3600
SESSION_COOKIE_NAME = "corazon_session"
CSRF_COOKIE_NAME = "corazon_csrf"
SECURE_REFERRER_POLICY = "same-origin"

FILE_UPLOAD_TEMP_DIR = DATA_DIR / "tmp"
DATA_UPLOAD_MAX_NUMBER_FILES = 2000
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
plotly = find_spec("plotly")
assert plotly and plotly.origin
STATICFILES_DIRS = [ASSETS / "static", ("plotly", Path(plotly.origin).parent / "package_data")]
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "corazon_web.logs.IdHidingFormatter", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "level": "WARNING", "propagate": True},
        "jobs": {"level": "INFO"},
    },
}
