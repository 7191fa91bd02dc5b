"""The site's own settings, on a data folder that lasts for one run."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="corazon-tests-")
os.environ |= {"CORAZON_DATA_DIR": _data.name, "DATABASE_URL": "", "REDIS_URL": ""}

from corazon_web.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
