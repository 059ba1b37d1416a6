"""A study's folder: study.toml, topics.json and pin.json, from which its plan is made."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import tomlkit
from pydantic import TypeAdapter, ValidationError

from tapseek import __version__
from tapseek.collection.arrays import replace_file
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError, UnreadableError, explain
from tapseek.media.text_files import read_text
from tapseek.study.design import FORMAT, Design
from tapseek.study.records import Pin
from tapseek.study.topics import Topic

TEMPLATE = Path(__file__).with_name("study.toml")
TOPICS = TypeAdapter(list[Topic])

Content = TypeVar("Content")


class StudyFolder:
    def __init__(self, path: Path) -> None:
        if not (path / "study.toml").is_file():
            raise TapseekError(f"{path} is not a study: it has no study.toml. Make one with `tapseek study new`.")
        self.path = path.absolute()

    @classmethod
    def create(cls, path: Path, collection: Collection, topics: Sequence[Topic]) -> "StudyFolder":
        """Pin the collection as it is now, with the paper's design cut down to the topics that there are."""
        require_empty(path)
        generation = collection.current()
        if not generation.finished:
            raise TapseekError(f"{collection.name} is not fully indexed. Let `tapseek index` finish first.")
        pin = Pin(
            collection=str(collection.path.absolute()),
            name=collection.name,
            uid=collection.uid,
            generation=generation.number,
            settings=collection.settings().model_dump(mode="json"),
            annotations=collection.annotations.current().model_dump(mode="json"),
            version=__version__,
        )
        collection.pin(generation.number)
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        (path / "pin.json").write_text(pin.model_dump_json(indent=2), encoding="utf-8")
        _write_topics(path, topics)
        (path / "study.toml").write_text(_design_for(len(topics)), encoding="utf-8")
        return cls(path)

    def design(self) -> Design:
        path = self.path / "study.toml"
        try:
            fields = tomllib.loads(read_text(path))
            if isinstance(found := fields.get("format"), int) and found > FORMAT:
                raise TapseekError(
                    f"{path} has format {found}, and this Tapseek reads up to {FORMAT}. Upgrade Tapseek."
                )
            return Design.model_validate(fields)
        except ValidationError as error:
            raise TapseekError(f"{path}: {explain(error)}") from None
        except tomllib.TOMLDecodeError as error:
            raise TapseekError(f"{path}: {error}. Pasted quotes and spaces may need to be typed again.") from None
        except UnreadableError as error:
            raise TapseekError(f"{path}: {error}") from None

    def pin(self) -> Pin:
        return self._read("pin.json", TypeAdapter(Pin))

    def topics(self) -> list[Topic]:
        return self._read("topics.json", TOPICS)

    def write_topics(self, topics: Sequence[Topic]) -> None:
        _write_topics(self.path, topics)

    def _read(self, name: str, shape: TypeAdapter[Content]) -> Content:
        try:
            return shape.validate_json(read_text(self.path / name))
        except ValidationError as error:
            raise TapseekError(f"{self.path / name}: {explain(error)}") from None
        except UnreadableError as error:
            raise TapseekError(f"{self.path / name}: {error}") from None


def require_empty(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise TapseekError(f"{path} already exists. Name a new folder, so that nothing is overwritten.")


def _write_topics(folder: Path, topics: Sequence[Topic]) -> None:
    replace_file(folder / "topics.json", TOPICS.dump_json(list(topics), indent=2, exclude_defaults=True))


def _design_for(topics: int) -> str:
    document = tomlkit.parse(TEMPLATE.read_text(encoding="utf-8"))
    table = document["topics"]
    assert isinstance(table, dict)
    for key in ("count", "per_participant"):
        if topics > 1:
            table[key] = min(table[key], topics - 1)
        else:  # more will be marked in the console, and all of them used
            del table[key]
    return tomlkit.dumps(document)
