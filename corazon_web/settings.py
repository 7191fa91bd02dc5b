"""Every setting comes from the environment; docs/hosting.md lists the variables."""

import ssl
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from analytics.limits import MEGABYTE, limits, positive_setting
from corazon_web import environment as env
from corazon_web.data_folder import DATABASE_FILE, prepared_data_folder, stored_secret_key

env.refuse_unknown_names()

PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates, static files and the manual inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DOCS_DIR = ASSETS / "docs"
DATA_DIR = prepared_data_folder(Path(env.text("CORAZON_DATA_DIR") or "corazon-data"))

LIMITS = limits()
JOBS_PER_WORKER = positive_setting("CORAZON_JOBS_PER_WORKER", 1)
WARM_UMAP = env.switch("CORAZON_WARM_UMAP", True)
JOB_DEADLINE_SECONDS = positive_setting("CORAZON_JOB_DEADLINE_SECONDS", 3600)
JOB_LEASE_SECONDS = positive_setting("CORAZON_JOB_LEASE_SECONDS", 15)
GUEST_JOB_DAYS = positive_setting("CORAZON_GUEST_JOB_DAYS", 30)
WEB_PROCESSES = positive_setting("CORAZON_WEB_PROCESSES", 2)

ALLOWS_GUESTS = env.switch("CORAZON_GUESTS", True)
ALLOWS_SIGN_UP = env.switch("CORAZON_SIGN_UP", True)
USER_STORAGE_BYTES = positive_setting("CORAZON_USER_STORAGE_MB", 50_000) * MEGABYTE
GUEST_STORAGE_BYTES = positive_setting("CORAZON_GUEST_STORAGE_MB", 5000) * MEGABYTE
MOST_WAITING_JOBS = positive_setting("CORAZON_MAX_WAITING_JOBS", 100)
JOBS_PER_HOUR = positive_setting("CORAZON_JOBS_PER_HOUR", 300)

SECRET_KEY = env.secret_key() or stored_secret_key(DATA_DIR)
DEBUG = env.debug()

site = env.site_address()
SITE_ORIGIN = f"{site.scheme}://{site.netloc}" if site else ""
FORCE_SCRIPT_NAME = (site.path or None) if site else None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.host_names()]
CSRF_TRUSTED_ORIGINS = [SITE_ORIGIN] if site else []
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = FORCE_SCRIPT_NAME or "/"
PROXIES = env.proxies()
if site and site.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = site.netloc
    SECURE_REDIRECT_EXEMPT = [f"{site.path}/healthz$".lstrip("/")]
    # HSTS binds every port of the host, and can bind its subdomains. Those are not ours, so it is brief.
    SECURE_HSTS_SECONDS = 3600
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

mail = env.mail_server()
SENDS_EMAIL = bool(mail)
vars().update(mail)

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
    "corazon_web.logs.name_route",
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
    "corazon_web.errors.Refusals",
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
                "corazon_web.context.switches",
            ]
        },
    }
]
TIME_ZONE = env.time_zone()
USE_I18N = False

database = env.postgresql() or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_DIR / DATABASE_FILE,
    # A transaction that begins as a reader cannot wait for the write lock; an immediate one can.
    "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": "PRAGMA journal_mode=WAL"},
}
DATABASES = {"default": database | {"CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}}

if redis_url := env.redis_url():
    CELERY_BROKER_URL = redis_url
    # A submission must not hang on a broker that is down: the sweep finds the job anyway.
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
    }
    # Left to itself, kombu accepts any certificate.
    checked = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    CELERY_BROKER_USE_SSL = redis_url.startswith("rediss") and checked
else:
    CELERY_BROKER_URL = "filesystem://localhost//"
    CELERY_BROKER_TRANSPORT = "corazon_web.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.025}
# Previews and exports have a queue and child processes of their own, so that they never wait behind a long job.
JOBS_QUEUE, QUICK_QUEUE = "jobs", "quick"
CELERY_TASK_ROUTES = {"run_waiting_jobs": {"queue": JOBS_QUEUE}, "*": {"queue": QUICK_QUEUE}}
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
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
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

STATIC_URL = f"{FORCE_SCRIPT_NAME or ''}/static/"
STATIC_ROOT = DATA_DIR / "static"
plotly = find_spec("plotly")
assert plotly and plotly.origin
STATICFILES_DIRS = [ASSETS / "static", ("plotly", Path(plotly.origin).parent / "package_data")]
STORAGES = {"staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"}}

access_level = "INFO" if env.switch("CORAZON_ACCESS_LOG", False) else "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "corazon_web.logs.SecretHidingFormatter", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "level": "WARNING", "propagate": True},
        "gunicorn.access": {"handlers": [], "level": access_level, "propagate": True},
        "corazon_web": {"level": "INFO"},
        "jobs": {"level": "INFO"},
    },
}
