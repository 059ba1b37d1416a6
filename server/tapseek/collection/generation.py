"""One published state of a collection. A query sees a single generation, and a study pins one."""

from functools import cached_property
from pathlib import Path

import numpy as np

from tapseek.collection.arrays import Mask, load_arrays
from tapseek.collection.catalog import Catalog, Reader
from tapseek.collection.detections import Detections
from tapseek.collection.diary import Diary
from tapseek.collection.embeddings import embeddings_folder, map_rows
from tapseek.collection.layout import PHOTO, Layout
from tapseek.collection.looks import map_looks
from tapseek.collection.manifest import read_manifest
from tapseek.collection.patches import Patches
from tapseek.collection.places import Places
from tapseek.collection.records import Item
from tapseek.collection.text_index import TextIndexes
from tapseek.collection.vectors import VectorIndex
from tapseek.errors import NotFoundError


def generation_folder(collection: Path, number: int) -> Path:
    return collection / "generations" / str(number)


class Generation:
    def __init__(self, collection: Path, number: int) -> None:
        folder = generation_folder(collection, number)
        if not folder.exists():
            raise NotFoundError(f"{collection} has no generation {number}.")
        self.manifest = read_manifest(folder / "manifest.json")
        self.number, self.finished, self.model = number, self.manifest.finished, self.manifest.model
        self.layout = Layout(**load_arrays(folder))
        self.diary, self.places = Diary(**load_arrays(folder / "diary")), Places(folder / "places")
        self.detections = Detections(folder / "detections", len(self.layout.item))
        self.text = TextIndexes(collection / "text", self.manifest.text)
        # A pinned generation has its own copy, so that later edits to titles and subtitles do not reach it.
        frozen = folder / "catalog.db"
        self.catalog = Catalog(frozen if frozen.exists() else collection / "catalog.db")
        self._thumbnails = Reader(collection / "thumbnails.db")
        self.looks = map_looks(collection, self.manifest.looks)
        self.patches = Patches(collection, self.manifest, self.present) if self.manifest.patches else None
        if self.model:
            home, stretch = embeddings_folder(collection, self.model), self.layout.stretch
            rows = map_rows(home, "keyframes", len(stretch), self.model)
            self.vectors = VectorIndex(home, rows, self.manifest.codes, self.manifest.forest)
            self.stretch_rows = map_rows(home, "stretches", int(stretch[-1]) + 1 if len(stretch) else 0, self.model)
        self.second: VectorIndex | None = None
        if second := self.manifest.second:
            home = embeddings_folder(collection, second.model)
            self.second = VectorIndex(home, map_rows(home, "keyframes", second.keyframes, second.model), second.codes)

    @cached_property
    def present(self) -> Mask:
        """Which keyframes can be found."""
        return self.layout.place >= 0

    @cached_property
    def dated(self) -> Mask:
        """The items whose time is surely that of capture. Without a position, a video's is often that of an upload."""
        layout = self.layout
        return layout.present & (self.diary.date >= 0) & ((layout.kind == PHOTO) | ~np.isnan(layout.lat))

    @cached_property
    def named(self) -> Mask:
        """The items whose place has a name."""
        return self.layout.present & self.places.known[self.places.place]

    @cached_property
    def has_diary(self) -> bool:
        """Whether it makes sense to ask when or where."""
        return bool(self.dated.any() or self.named.any())

    def items(self) -> list[Item]:
        return [item for item in self.catalog.items("TRUE") if self._holds(item.id)]

    @cached_property
    def names(self) -> dict[int, str]:
        """Each item's name by its id, which is far quicker to read than `items`."""
        return {item: name for item, name in self.catalog.rows("SELECT id, name FROM items") if self._holds(item)}

    def item(self, item_id: int) -> Item:
        return self._one("id = ?", item_id if self._holds(item_id) else -1, f"number {item_id}")

    def item_named(self, name: str) -> Item:
        return self._one("name = ?", name, f"named {name!r}")

    def item_with_hash(self, content_hash: str) -> Item:
        return self._one("hash = ?", content_hash, f"with the content {content_hash}")

    def locate(self, keyframe: int) -> tuple[int, float]:
        """A keyframe's item, and its time in seconds."""
        if not (0 <= keyframe < len(self.present) and self.present[keyframe]):
            raise NotFoundError(f"The collection has no keyframe {keyframe}.")
        return int(self.layout.item[keyframe]), float(self.layout.time[keyframe])

    def keyframe_at(self, item: Item, time: float) -> int:
        times = self.layout.time[item.first_keyframe : item.first_keyframe + item.keyframes]
        return item.first_keyframe + int(np.abs(times - time).argmin())

    def thumbnail(self, keyframe: int) -> bytes:
        self.locate(keyframe)
        for (jpeg,) in self._thumbnails.rows("SELECT jpeg FROM thumbnails WHERE keyframe = ?", [keyframe]):
            return jpeg
        raise NotFoundError(f"Keyframe {keyframe} has no picture.")

    def shots(self, item_id: int) -> list[tuple[float, float]]:
        shots = np.unique(self.layout.shot[self.layout.keyframes_of(np.array([self.item(item_id).id]))])
        return list(zip(self.layout.shot_start[shots].tolist(), self.layout.shot_end[shots].tolist(), strict=True))

    def _holds(self, item_id: int) -> bool:
        return 0 <= item_id < len(self.layout.present) and bool(self.layout.present[item_id])

    def _one(self, where: str, value: object, wording: str) -> Item:
        for item in self.catalog.items(where, [value]):
            if self._holds(item.id):
                return item
        raise NotFoundError(f"The collection has no item {wording}.")
