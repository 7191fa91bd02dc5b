import pytest

from tests.support.servers import Postgres, Redis

pytest.register_assert_rewrite("tests.system.trials")


@pytest.fixture
def postgres_url():
    with Postgres() as server:
        yield server.url


@pytest.fixture
def redis_url():
    with Redis() as server:
        yield server.url
