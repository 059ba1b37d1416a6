import shutil
from types import SimpleNamespace

import pytest

import tapseek
from support.lifelog import write_lifelog


@pytest.fixture(scope="session")
def life(tmp_path_factory):
    folder = tmp_path_factory.mktemp("life")
    names = write_lifelog(folder / "media")
    tapseek.index(folder / "media", folder / "collection", model="fast", stages=["visual"])
    searcher = tapseek.open(folder / "collection")

    def keyframes(event):
        return [searcher.generation.item_named(name).first_keyframe for name in names[event]]

    return SimpleNamespace(
        media=folder / "media", path=folder / "collection", names=names, searcher=searcher, keyframes=keyframes
    )


@pytest.fixture
def own(life, tmp_path):
    """A copy of the collection, to change."""
    return shutil.copytree(life.path, tmp_path / "own")
