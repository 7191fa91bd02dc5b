import hypothesis
import pytest
from django.contrib.auth.models import User
from django.test import Client

from corazon_web.celery import app  # noqa: F401
from corazon_web.data_folder import prepared_data_folder
from jobs.worker.supervision import Child

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slow ones first, so that the quick ones fill the end of a parallel run."""
    items.sort(key=lambda item: {"system": 0, "browser": 1}.get(item.path.parent.name, 2))


@pytest.fixture
def own_data_folder(db, settings, tmp_path):
    settings.DATA_DIR = prepared_data_folder(tmp_path / "data")


@pytest.fixture
def owner():
    return User.objects.create_user("owner")


@pytest.fixture
def other_user():
    return User.objects.create_user("other")


@pytest.fixture(scope="session")
def child():
    child = Child()
    yield child
    child.kill()


@pytest.fixture
def with_email(settings):
    settings.SENDS_EMAIL, settings.SITE_ORIGIN = True, "https://lab.example.org"


@pytest.fixture
def admin_client(admin_user):
    """pytest-django's own logs in through the first backend, which only throttles."""
    client = Client()
    client.force_login(admin_user, backend="django.contrib.auth.backends.ModelBackend")
    return client
