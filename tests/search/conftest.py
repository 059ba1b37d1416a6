import pytest

import tapseek


@pytest.fixture(scope="session")
def searcher(collection_path):
    return tapseek.open(collection_path)
