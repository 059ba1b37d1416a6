import shutil
from functools import partial

import pytest

import tapseek


@pytest.fixture
def media(library, tmp_path):
    """Three photos and a subtitled video, free to be changed."""
    folder = tmp_path / "media"
    folder.mkdir()
    for name, source in zip("abc", sorted(library.glob("*.jpg"))[::5], strict=False):
        shutil.copy(source, folder / f"{name}.jpg")
    for source in library.glob("biology_lesson.*"):
        shutil.copy(source, folder)
    return folder


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "collection"


@pytest.fixture
def index(folder):
    """Indexes quickly: the small model, and no Terrier to wait for."""
    from tapseek.collection.settings import change_settings
    from tapseek.collection.writer import open_writer

    with open_writer(folder):
        change_settings(folder / "settings.toml", text_engine="builtin")
    return partial(tapseek.index, collection=folder, model="fast", stages=["visual"])
