import pytest

from support.server import serve
from support.study import copy_of


@pytest.fixture(scope="session")
def served_path(collection_path, tmp_path_factory):
    return copy_of(collection_path, tmp_path_factory)


@pytest.fixture(scope="session")
def served(served_path):
    with serve(served_path) as running:
        yield running


@pytest.fixture
def http(served):
    with served.http() as session:
        yield session


@pytest.fixture
def socket(served):
    client = served.socket()
    yield client
    client.disconnect()
