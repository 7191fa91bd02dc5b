import pytest


@pytest.fixture(autouse=True)
def _stored_apart(own_data_folder):
    pass
