import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data, which is not part of the project."""
    folder = Path(os.environ.get("TAPSEEK_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "formats").is_dir():
        pytest.skip("needs the sample files; set TAPSEEK_SHARED")
    return folder


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """The demo's media."""
    from tapseek.demo import write_library

    folder = tmp_path_factory.mktemp("library")
    write_library(folder)
    return folder


@pytest.fixture(scope="session")
def collection_path(library, tmp_path_factory):
    """The library, indexed once for all tests. Copy it before changing it."""
    import tapseek

    folder = tmp_path_factory.mktemp("indexes") / "demo"
    tapseek.index(library, folder, model="fast", stages=["visual"])
    return folder


@pytest.fixture(scope="session")
def cluttered_path(tmp_path_factory):
    """A few photos with regions. Copy it before changing it."""
    from support.cluttered import cluttered_collection

    return cluttered_collection(tmp_path_factory.mktemp("cluttered"))
