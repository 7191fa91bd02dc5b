import pytest
from django.contrib.auth.models import User

from corazon_web.celery import app  # noqa: F401
from corazon_web.data_folder import prepared_data_folder
from jobs.worker.supervision import Child


@pytest.fixture(autouse=True)
def _own_data_folder(db, settings, tmp_path):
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
